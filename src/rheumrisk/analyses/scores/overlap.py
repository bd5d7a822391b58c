"""Stop a score of which too little is matched, and name the cause."""

from collections.abc import Sequence

import pandas as pd

from rheumrisk.analyses.scores.fates import WORDS, Fate
from rheumrisk.analyses.scores.variant_index import Coverage
from rheumrisk.errors import StudyError

_ADVICE = {
    WORDS[Fate.AMBIGUOUS]: "If the strands are known to agree, keep ambiguous variants.",
    WORDS[Fate.UNSUPPORTED]: "Variants on these chromosomes are not scored.",
    WORDS[Fate.UNCLEAR]: "Give the weights an other_allele column, or IDs that the genotypes have.",
    WORDS[Fate.NO_EFFECT_ALLELE]: "Give each weight's allele in a column named effect_allele.",
    WORDS[Fate.UNPLACED]: "Give each weight an ID, or a chromosome and position.",
    WORDS[Fate.NO_CALLS]: "The genotypes list these variants, but every call is missing.",
}
ONLY_VARIANTS = (
    "The VCF seems to list only the sites at which someone differs from the reference genome, so an "
    "absent site may be a reference call or may not have been read. Use the gVCF, or a VCF with a call "
    "at each of the score's sites."
)
# Positions on two different builds coincide for far less of the weight than this.
_SAME_BUILD = 0.1
# Or for this share of the shorter list of variants; and then their alleles seldom agree.
_SAME_BUILD_OF_THE_SHORTER, _AGREEING_FOR_EACH_OTHER = 0.03, 3


def matched_proportion(summary: pd.DataFrame) -> float:
    """The share of one score's absolute weight that is matched."""
    return float(summary["size"][summary.used].sum() / summary["size"].sum())


def joint_coverage(sources: Sequence[Coverage]) -> Coverage:
    return Coverage(
        sum(each.variants for each in sources),
        list(dict.fromkeys(name for each in sources for name in each.chromosomes if name)),
        any(each.has_positions for each in sources),
        any(each.has_reference_blocks for each in sources),
        all(each.lists_only_variants for each in sources),
    )


def require_overlap(summary: pd.DataFrame, needed: float, build: str, coverage: Coverage) -> None:
    """`summary` is that of one score's log."""
    absent = summary[(summary.fate == WORDS[Fate.ABSENT]) & ~summary.is_hla]
    if coverage.has_reference_blocks and len(absent) and not summary.has_position.any():
        raise StudyError(
            f"{summary.score.iloc[0]} gives no positions, and the gVCF's blocks of reference calls "
            f"have no IDs, so {absent.example.iloc[0]} cannot be looked for in them. Give the weights "
            "a chromosome and a position, as the PGS Catalog's harmonised files have."
        )
    share = matched_proportion(summary)
    if share and share >= needed:
        return
    worst = str(summary[~summary.used].groupby("fate")["size"].sum().idxmax())
    advice = _ADVICE.get(worst) or _why_not_found(summary, worst, build, coverage)
    raise StudyError(
        f"Only {share:.0%} of the weight of {summary.score.iloc[0]} is matched, and {needed:.0%} "
        f"is needed. Most of the rest is '{worst}'. {advice}"
    )


def _why_not_found(summary: pd.DataFrame, fate: str, build: str, coverage: Coverage) -> str:
    lost = summary[summary.fate == fate]

    def mostly(rows: pd.Series) -> bool:
        return bool(lost["size"][rows].sum() > lost["size"].sum() / 2)

    example, is_absent = lost.example.iloc[0], fate == WORDS[Fate.ABSENT]
    hint = f" {ONLY_VARIANTS}" if is_absent and coverage.lists_only_variants else ""
    if mostly(lost.is_hla):
        return "They are mostly HLA alleles: give their counts as columns of an extra table."
    if not is_absent and mostly(lost.same_id):
        return f"The genotypes have {example}, but with other alleles than the weights give."
    if coverage.has_positions and mostly(unseen := ~lost.chrom.isin([*coverage.chromosomes, ""])):
        has = ", ".join(coverage.chromosomes[:25])
        return (
            f"Nothing is found on chromosome {lost.chrom[unseen].iloc[0]}: the genotypes have only "
            f"{has}. If each chromosome has its own file, name them all."
        )
    if not coverage.has_positions or mostly(~lost.has_position):
        if len(coverage.chromosomes) == 1:
            hint = (
                f" They have only chromosome {coverage.chromosomes[0]}: if each chromosome has its "
                f"own file, name them all.{hint}"
            )
        return (
            f"The {'weights' if coverage.has_positions else 'genotypes'} give no positions, so variants "
            f"are found by ID alone, and the genotypes have none named {example}.{hint}"
        )
    if not _builds_agree(summary, coverage):
        question = f"Are the genotypes on another genome build{build and f' than {build}'}?"
        if not is_absent:
            return question
        return f"{question} If not, they lack these variants, such as {example}.{hint}"
    if not is_absent:
        return (
            f"The genotypes have other alleles at the places of these variants, such as {example}."
        )
    return f"The genotypes lack these variants, such as {example}." + (
        hint or " Imputed genotypes may have them."
    )


def _builds_agree(summary: pd.DataFrame, coverage: Coverage) -> bool:
    """An array has few of a genome-wide score's variants, but many of its own are in the score."""
    agreeing = summary.weights[summary.used | (summary.fate == WORDS[Fate.AMBIGUOUS])].sum()
    others = summary.weights[summary.fate == WORDS[Fate.OTHER_ALLELES]].sum()
    shorter = min(summary.weights.sum(), coverage.variants)
    return matched_proportion(summary) >= _SAME_BUILD or bool(
        agreeing > max(_SAME_BUILD_OF_THE_SHORTER * shorter, _AGREEING_FOR_EACH_OTHER * others)
    )
