"""Whether a record's alleles can be a weight's, and which of them to count."""

from typing import NamedTuple

from rheumrisk.analyses.scores.fates import Fate
from rheumrisk.genotypes.variants import COUNTED, UNKNOWN_ALLELE, Coding

_COMPLEMENT = str.maketrans("ACGT", "TGCA")


class Match(NamedTuple):
    fate: Fate
    allele: int = -1


def match_record(
    effect: str, other: str, alleles: list[str], coding: int, keep_ambiguous: bool
) -> Match:
    # A column of counts that bears the weight's own name needs no allele to be named.
    if alleles == [COUNTED] or (not effect and coding == Coding.NAMED_COUNT):
        return Match(Fate.MATCHED, 1)
    if not effect:
        return Match(Fate.NO_EFFECT_ALLELE)
    return match_alleles(effect, other, alleles, keep_ambiguous)


def needs_an_id(effect: str, other: str, alleles: list[str]) -> bool:
    """Whether a position and these alleles could as well be a variant that the genotypes lack."""
    if not other:
        # One letter may be a SNP's, beside an insertion or a deletion.
        return len(effect) == 1 and not (len(alleles[0]) == 1 and 1 in map(len, alleles[1:]))
    # A reference call of C does not say whether CT is an insertion, or is what a deletion removes.
    return UNKNOWN_ALLELE in alleles and len(alleles[0]) < max(len(effect), len(other))


def match_alleles(effect: str, other: str, alleles: list[str], keep_ambiguous: bool) -> Match:
    flipped = effect.translate(_COMPLEMENT)
    one_letter = len(effect) == 1 and len(other) <= 1 and flipped != effect
    position = _position(effect, other, alleles)
    if position is not None:
        ambiguous = one_letter and (other == flipped if other else flipped in alleles)
        return Match(Fate.AMBIGUOUS if ambiguous and not keep_ambiguous else Fate.MATCHED, position)
    if (
        one_letter
        and other
        and (position := _position(flipped, other.translate(_COMPLEMENT), alleles)) is not None
    ):
        return Match(Fate.FLIPPED, position)
    return Match(Fate.OTHER_ALLELES)


def _position(effect: str, other: str, alleles: list[str]) -> int | None:
    """Where the effect allele is among a record's alleles, if the record can be this variant."""
    if UNKNOWN_ALLELE not in alleles:
        return (
            alleles.index(effect) if effect in alleles and (not other or other in alleles) else None
        )
    if other and not set(alleles) <= {effect, other, UNKNOWN_ALLELE}:
        return None
    return alleles.index(effect if effect in alleles else UNKNOWN_ALLELE)
