"""Score a sample: match each weight, sum the matched ones, and log every weight's fate."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.genetics.genotypes import open_genotypes
from rheumrisk.genetics.matching import ABSENT, AMBIGUOUS, match_weights
from rheumrisk.genetics.settings import Matching, Sample
from rheumrisk.genetics.summing import add_source
from rheumrisk.genetics.weights import Weights, read_weights

LOG_COLUMNS = [
    "score", "id", "chrom", "pos", "effect", "other", "size", "fate", "used", "variant", "missing",
    "frequency", "frequency_from",
]  # fmt: skip


@dataclass(frozen=True)
class Scored:
    """`sums` has a column a score. `log` has a row a weight, with its fate and the frequency used."""

    people: pd.DataFrame
    sums: Floats
    log: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        sums = pd.DataFrame(self.sums, columns=self.log.score.unique())
        return pd.concat([self.people.id.reset_index(drop=True), sums], axis=1)

    @property
    def fates(self) -> pd.DataFrame:
        return self.log.filter(LOG_COLUMNS).astype({"pos": "Int64"})

    @property
    def notes(self) -> Iterator[str]:
        for name, rows in self.log.groupby("score", sort=False):
            fates = ", ".join(
                f"{count:,} {fate}" for fate, count in rows.fate.value_counts().items()
            )
            yield f"{name}: {_used_share(rows):.0%} of the weight is used ({fates})."
            if own := (rows.frequency_from.eq("this file") & (rows.missing > 0)).sum():
                yield (
                    f"{name}: {own:,} variants have missing calls and no reference frequency. This "
                    "file's own was used, so those people's scores depend on who else is in it."
                )


def score_files(
    sample: Sample, sources: Sequence[str] | Mapping[str, str], matching: Matching
) -> Scored:
    """Score weights files or PGS IDs, under their own names unless `sources` maps names to them."""
    if isinstance(sources, Mapping):
        scores = [
            replace(read_weights(source, matching), name=name) for name, source in sources.items()
        ]
    else:
        scores = [read_weights(source, matching) for source in sources]
    names = ["id", *(weights.name for weights in scores)]
    distinct = [name if names.count(name) == 1 else f"{name}_{n}" for n, name in enumerate(names)]
    return score_sample(
        sample, [replace(w, name=n) for w, n in zip(scores, distinct[1:], strict=True)], matching
    )


def score_sample(
    sample: Sample, scores: Sequence[Weights], matching: Matching, own_frequencies: bool = False
) -> Scored:
    """A missing call counts by the weight's frequency, or the file's if it has none or is told to."""
    sources = [open_genotypes(path) for path in sample.paths]
    wanted = pd.concat([weights.table for weights in scores])
    variants = [source.variants(wanted) for source in sources]
    logs = [
        _matched(weights, variants, matching).assign(number=n) for n, weights in enumerate(scores)
    ]
    log = pd.concat(logs, ignore_index=True)
    if own_frequencies:
        log["frequency"] = np.nan
    log["frequency_from"] = np.where(log.frequency.notna(), "the weights", "")
    log["missing"] = 0
    people = sources[0].people
    sums = np.zeros((len(people), len(scores)))
    for index, source in enumerate(sources):
        order = pd.Index(source.people.id).get_indexer(people.id) if index else None
        if order is not None and (order < 0).all():
            raise StudyError(f"{sample.extra} has none of the IDs of {sample.genotypes}.")
        add_source(
            sums, source, log, (log.source == index) & (log.allele >= 0), order, own_frequencies
        )
    log["used"] = log.allele >= 0
    return Scored(people, sums, log.drop(columns=["source", "record", "allele"]))


def _used_share(log: pd.DataFrame) -> float:
    return float(log["size"][log.fate.str.startswith("matched")].sum() / log["size"].sum())


def _matched(weights: Weights, variants: list[pd.DataFrame], matching: Matching) -> pd.DataFrame:
    found = match_weights(weights, variants[0], matching.keep_ambiguous).assign(source=0)
    for extra in variants[1:]:
        second = match_weights(weights, extra, matching.keep_ambiguous).assign(source=1)
        found = found.where((found.allele >= 0) | (second.fate == ABSENT), second)
    log = weights.table.join(found).assign(score=weights.name, size=weights.sizes)
    if (share := _used_share(log)) < matching.min_overlap or not share:
        lost = log[log.allele < 0]
        worst = lost.groupby("fate")["size"].sum().idxmax()
        if worst == AMBIGUOUS:
            hint = "If the strands are known to agree, keep ambiguous variants."
        elif lost["size"][lost.effect.str.contains("HLA")].sum() > lost["size"].sum() / 2:
            hint = "They are mostly HLA alleles: give their counts as columns of an extra table."
        else:
            hint = f"Are the genotypes on another genome build{weights.build and f' than {weights.build}'}?"
        raise StudyError(
            f"Only {share:.0%} of the weight of {weights.name} is matched, and {matching.min_overlap:.0%} "
            f"is needed. Most of the rest is '{worst}'. {hint}"
        )
    return log
