"""Find each weight's variant among the genotypes, and say what became of it."""

from typing import NamedTuple

import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.genetics.genotype_table import COUNTED
from rheumrisk.genetics.genotypes import UNKNOWN_ALLELE
from rheumrisk.genetics.weights import Weights

MATCHED, FLIPPED = "matched", "matched on the other strand"
AMBIGUOUS, UNSUPPORTED = "left out: A/T or C/G", "left out: Y or mitochondrial"
OTHER_ALLELES, ABSENT = "other alleles", "absent"
# Of several records for one weight, the one with the earliest fate here is taken.
FATES = [MATCHED, FLIPPED, AMBIGUOUS, UNSUPPORTED, OTHER_ALLELES, ABSENT]
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


class Match(NamedTuple):
    fate: str
    allele: int = -1


def match_weights(weights: Weights, variants: pd.DataFrame, keep_ambiguous: bool) -> pd.DataFrame:
    """For each weight: its `fate`, and where it is used, the `record` and the `allele` to count."""
    table = weights.table.reset_index(names="row")
    records = variants.reset_index(names="record").add_prefix("their_")
    # An HLA allele has no ID: its column is named after the allele itself.
    names = table.id.mask(table.id == "", table.effect).str.upper()
    by_name = table.assign(key=names).merge(
        records.assign(key=records.their_id.str.upper()), on="key"
    )
    _require_same_build(weights, by_name)
    by_place = table.dropna(subset="pos").merge(
        records, left_on=["chrom", "pos"], right_on=["their_chrom", "their_pos"]
    )
    pairs = pd.concat([by_name, by_place], ignore_index=True)
    found = [
        Match(UNSUPPORTED)
        if chrom in ("Y", "MT")
        else _match(effect.upper(), other.upper(), alleles.upper(), keep_ambiguous)
        for effect, other, alleles, chrom in pairs[
            ["effect", "other", "their_alleles", "their_chrom"]
        ]
        .to_numpy()
        .tolist()
    ]
    pairs = pairs.join(pd.DataFrame(found, columns=Match._fields))
    # With no other allele, a weight on REF at a split multi-allelic site fits several records.
    best = pairs.sort_values(
        "fate", key=lambda fates: fates.map(FATES.index), kind="stable"
    ).drop_duplicates("row")
    best = best.set_index("row").reindex(table.row)
    columns = {"fate": best.fate.fillna(ABSENT), "record": best.their_record, "allele": best.allele}
    return (
        pd.DataFrame(columns)
        .fillna(-1)
        .astype({"record": int, "allele": int})
        .assign(variant=best.their_id)
    )


def _match(effect: str, other: str, listed: str, keep_ambiguous: bool) -> Match:
    if listed == COUNTED or not effect:
        return Match(MATCHED, 1)
    alleles = listed.replace(".", UNKNOWN_ALLELE).split(",")
    flipped = effect.translate(_COMPLEMENT)
    one_letter = len(effect) == 1 and len(other) <= 1 and flipped != effect
    position = _position(effect, other, alleles)
    if position is not None:
        ambiguous = one_letter and (other == flipped if other else flipped in alleles)
        return Match(AMBIGUOUS) if ambiguous and not keep_ambiguous else Match(MATCHED, position)
    if (
        one_letter
        and other
        and (position := _position(flipped, other.translate(_COMPLEMENT), alleles)) is not None
    ):
        return Match(FLIPPED, position)
    return Match(OTHER_ALLELES)


def _position(effect: str, other: str, alleles: list[str]) -> int | None:
    """Where the effect allele is among a record's alleles, if the record can be this variant."""
    if UNKNOWN_ALLELE not in alleles:
        return (
            alleles.index(effect) if effect in alleles and (not other or other in alleles) else None
        )
    if other and not set(alleles) <= {effect, other, UNKNOWN_ALLELE}:
        return None
    return alleles.index(effect if effect in alleles else UNKNOWN_ALLELE)


def _require_same_build(weights: Weights, by_name: pd.DataFrame) -> None:
    placed = by_name[(by_name.pos > 0) & (by_name.their_pos > 0)]
    moved = placed[(placed.pos - placed.their_pos).abs() > 50]
    if 2 * len(moved) > len(placed):
        first = moved.iloc[0]
        raise StudyError(
            f"{weights.name} is on another genome build{weights.build and f' ({weights.build})'} than the "
            f"genotypes: {first.id} is at {first.pos:.0f} in it, and at {first.their_pos:.0f} in them. "
            "Use the weights for the genotypes' build."
        )
