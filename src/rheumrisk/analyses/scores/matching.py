"""Find each weight's variant among the genotypes, and say what became of it."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from rheumrisk.analyses.scores.alleles import match_alleles, match_record, needs_an_id
from rheumrisk.analyses.scores.fates import LAST_USED, Fate
from rheumrisk.analyses.scores.sites import Sites
from rheumrisk.analyses.scores.variant_index import VariantIndex
from rheumrisk.analyses.scores.weight_store import StoredScore
from rheumrisk.arrays import Booleans, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.keys import CHROMOSOME_NUMBERS, chromosome_of, position_of
from rheumrisk.genotypes.variants import UNKNOWN_ALLELE, Coding

# How well a record's alleles fit a weight's. Only the best-fitting records are considered.
_FIT = np.zeros(len(Fate), int)
_FIT[[Fate.FLIPPED, Fate.UNSUPPORTED, Fate.NO_EFFECT_ALLELE, Fate.OTHER_ALLELES]] = 1, 2, 3, 4
_UNSCORED = [CHROMOSOME_NUMBERS["Y"], CHROMOSOME_NUMBERS["MT"]]
# An insertion or a deletion may be placed a few bases from where another program puts it.
_SAME_PLACE = 50
_COMPARISON = np.dtype(
    [("fate", "i1"), ("allele", "i4"), ("lacks_an_allele", "?"), ("needs_id", "?"), ("ref", "i8")]
)


@dataclass(frozen=True)
class Candidates:
    """Each weight's row beside each variant that has its name or its place, sorted by both."""

    rows: Integers
    variants: Integers
    named: Booleans


def find_candidates(
    index: VariantIndex, rows: Integers, names: Integers, places: Integers, own_chromosome: bool
) -> Candidates:
    """`names` are the keys of the `rows` that have an ID, and `places` those of every row.

    With `own_chromosome`, an ID on another chromosome is left to the file that has the weight's.
    """
    at, named = index.by_name.pairs(names)
    named_rows = rows[at]
    if own_chromosome:
        ours, theirs = chromosome_of(places[named_rows]), chromosome_of(index.place[named])
        are_known = np.isin([ours, theirs], range(1, max(_UNSCORED) + 1)).all(axis=0)
        named_rows, named = (each[~are_known | (ours == theirs)] for each in (named_rows, named))
    placed_rows, placed = index.by_place.pairs(places)
    # The lowest bit puts a pair that was found by name before the same pair found by place.
    pairs = np.sort(np.append(named_rows << 33 | 2 * named, placed_rows << 33 | 2 * placed + 1))
    pairs = pairs[_starts(pairs >> 1)]
    return Candidates(pairs >> 33, (pairs >> 1) & (2**32 - 1), pairs & 1 == 0)


class ScoreMatcher:
    """Matches the parts of one score in turn."""

    def __init__(
        self, score: StoredScore, index: VariantIndex, sites: Sites, keep_ambiguous: bool
    ) -> None:
        self._score, self._index, self._sites = score, index, sites
        self._keep_ambiguous = keep_ambiguous
        # For each variant: whether a weight uses it alone, and whether as part of a split site.
        self._is_used = np.zeros(2 * len(index.record), bool)
        self._compared = self._moved = 0
        self._example = ""

    def match(self, weights: pd.DataFrame, found: Candidates) -> pd.DataFrame:
        """For each `row` that has candidates: its `fate`, its `variant`, and the `site` to count."""
        index = self._index
        places, their_places = weights.place.to_numpy()[found.rows], index.place[found.variants]
        self._compare_positions(weights, found, position_of(places), position_of(their_places))
        compared = self._compare_alleles(weights, found)
        unscored = np.isin(chromosome_of(their_places), _UNSCORED)
        compared["fate"][unscored], compared["allele"][unscored] = Fate.UNSUPPORTED, -1
        best, unclear = _best_candidates(found, compared, places, their_places)
        rows, variants, alleles = found.rows[best], found.variants[best], compared["allele"][best]
        fate = np.where(unclear, np.int8(Fate.UNCLEAR), compared["fate"][best])
        site = self._sites.of_alleles(variants, alleles)
        on_ref = (fate == Fate.MATCHED) & (alleles == 0) & (weights.other == "").to_numpy()[rows]
        for at, members in self._split_sites(np.flatnonzero(on_ref), variants):
            listed = ",".join(index.allele_lists[each] for each in index.alleles[members])
            effect = weights.effect.iat[rows[at]].upper()
            fate[at] = match_alleles(effect, "", listed.split(","), self._keep_ambiguous).fate
            site[at], variants[at] = self._sites.of_split_site(members), members[0]
        used = np.flatnonzero(fate <= LAST_USED)
        uses = 2 * variants[used] + (site[used] >= self._sites.plain)
        fate[used[self._is_used[uses] | pd.Index(uses).duplicated()]] = Fate.SHARED
        self._is_used[uses] = True
        return pd.DataFrame(
            {"row": rows, "fate": fate, "variant": index.ids(variants), "site": site}
        )

    def require_same_build(self) -> None:
        if 2 * self._moved > self._compared:
            name, build = self._score.name, self._score.build
            raise StudyError(
                f"{name} is on another genome build{build and f' ({build})'} than the genotypes: "
                f"{self._example}. Use the weights for the genotypes' build."
            )

    def _compare_positions(
        self, weights: pd.DataFrame, found: Candidates, ours: Integers, theirs: Integers
    ) -> None:
        compared = found.named & (ours > 0) & (theirs > 0)
        moved = np.flatnonzero(compared & (np.abs(ours - theirs) > _SAME_PLACE))
        self._compared += int(compared.sum())
        self._moved += len(moved)
        if len(moved) and not self._example:
            at, name = moved[0], weights.id.iat[found.rows[moved[0]]]
            self._example = f"{name} is at {ours[at]} in it, and at {theirs[at]} in them"

    def _compare_alleles(self, weights: pd.DataFrame, found: Candidates) -> np.ndarray:
        """Millions of pairs have few different combinations of alleles, and each is judged once."""
        index = self._index
        (effect, effects), (other, others) = (pd.factorize(weights[n]) for n in ("effect", "other"))
        fields = np.array(
            [
                effect[found.rows],
                other[found.rows],
                index.alleles[found.variants],
                index.coding[found.variants],
            ]
        )
        ours = pd.factorize(fields[0] * len(others) + fields[1])[0]
        kinds, distinct = pd.factorize((ours * len(index.allele_lists) + fields[2]) * 4 + fields[3])
        examples = np.zeros(len(distinct), int)
        examples[kinds] = np.arange(len(kinds))
        effects, others = effects.str.upper().tolist(), others.str.upper().tolist()

        def judge(effect: int, other: int, listed: int, coding: int) -> tuple[int, ...]:
            alleles = index.allele_lists[listed].split(",")
            pair = effects[effect], others[other], alleles
            match = match_record(*pair, coding, self._keep_ambiguous)
            return *match, UNKNOWN_ALLELE in alleles, needs_an_id(*pair), hash(alleles[0])

        return np.array([judge(*each) for each in fields.T[examples].tolist()], _COMPARISON)[kinds]

    def _split_sites(self, on_ref: Integers, variants: Integers) -> list[tuple[int, list[int]]]:
        """A weight on REF that names no other allele is against every ALT, whichever record holds it."""
        index, found = self._index, []
        which, beside = index.by_place.pairs(index.place[variants[on_ref]])
        has_company = np.bincount(which)[which] > 1
        pairs = sorted(
            zip(on_ref[which[has_company]].tolist(), beside[has_company].tolist(), strict=True)
        )
        for at, group in groupby(pairs, key=lambda pair: pair[0]):
            ref = index.allele_lists[index.alleles[variants[at]]].partition(",")[0]
            members: dict[str, int] = {}
            for _, variant in group:
                listed = index.allele_lists[index.alleles[variant]]
                if listed.startswith(f"{ref},") and index.coding[variant] != Coding.LETTERS:
                    members.setdefault(listed, variant)
            if len(members) > 1:
                found.append((at, list(members.values())))
        return found


def _best_candidates(
    found: Candidates, compared: np.ndarray, places: Integers, their_places: Integers
) -> tuple[Integers, Booleans]:
    """A candidate for each weight, and whether different variants fit the weight equally well."""
    elsewhere = (position_of(places) != position_of(their_places)) | (position_of(places) == 0)
    rank = (
        8 * _FIT[compared["fate"]] + 4 * compared["lacks_an_allele"] + 2 * ~found.named + elsewhere
    )
    is_first = _starts(found.rows)
    weight = is_first.cumsum() - 1
    tied = np.flatnonzero(rank == np.minimum.reduceat(rank, np.flatnonzero(is_first))[weight])
    starts = np.flatnonzero(_starts(weight[tied]))
    best = tied[starts]
    differs = np.zeros(len(tied), bool)
    for meaning in (their_places, compared["ref"], compared["allele"] == 0):
        differs |= meaning[tied] != meaning[best][weight[tied]]
    doubtful = (compared["needs_id"] & ~found.named)[tied]
    unclear = np.logical_or.reduceat(differs, starts) | np.logical_and.reduceat(doubtful, starts)
    return best, unclear & (compared["allele"][best] >= 0)


def _starts(values: Integers) -> Booleans:
    """Where each run of equal values starts. None is negative."""
    return np.diff(values, prepend=-1) != 0
