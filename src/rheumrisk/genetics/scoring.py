"""Sum each person's weights, reading only the variants that are needed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.genetics.genotypes import MISSING_CALL, Genotypes, open_genotypes
from rheumrisk.genetics.matching import ABSENT, AMBIGUOUS, match_weights
from rheumrisk.genetics.settings import Matching, Sample
from rheumrisk.genetics.weights import BY_COPIES, Weights, read_weights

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


def expected_weight(by_copies: Floats, frequency: Floats | float) -> Floats:
    """The mean under Hardy-Weinberg proportions: for a plain weight, twice the frequency times it."""
    w0, w1, w2 = np.moveaxis(by_copies, -1, 0)
    return w0 * (1 - frequency) ** 2 + 2 * w1 * frequency * (1 - frequency) + w2 * frequency**2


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
        _add_source(
            sums, source, log, (log.source == index) & (log.allele >= 0), order, own_frequencies
        )
    return Scored(
        people,
        sums,
        log.drop(columns=["source", "record"])
        .assign(allele=log.allele >= 0)
        .rename(columns={"allele": "used"}),
    )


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


def _add_source(
    sums: Floats,
    source: Genotypes,
    log: pd.DataFrame,
    used: pd.Series,
    order: np.ndarray | None,
    measure_all: bool,
) -> None:
    """Add one file's variants to `sums`, and note in `log` what was missing."""
    rows_of = defaultdict(list)
    for row, record, allele in log.loc[used, ["record", "allele"]].itertuples():
        rows_of[record, allele].append(row)
    requests = sorted(rows_of)
    by_copies, number = log[BY_COPIES].to_numpy(), log.number.to_numpy()
    frequency, missing = log.frequency.to_numpy(copy=True), log.missing.to_numpy(copy=True)
    totals = [_Total(len(sums)) for _ in range(sums.shape[1])]
    for request, copies in zip(requests, source.read(requests) if requests else [], strict=False):
        if order is not None:
            copies = np.where(order < 0, MISSING_CALL, copies[order]).astype(copies.dtype)
        gaps = int(np.count_nonzero(copies < 0))
        for row in rows_of[request]:
            missing[row] = gaps
            if np.isnan(frequency[row]) and (gaps or measure_all):
                if gaps == len(copies):
                    name = log.variant[row]
                    raise StudyError(
                        f"Nobody has a call for {name}, and its weight has no frequency to fill it from."
                    )
                frequency[row] = (
                    (copies.sum(dtype=float) - MISSING_CALL * gaps) / (len(copies) - gaps) / 2
                )
            totals[number[row]].add(
                copies,
                by_copies[row],
                expected_weight(by_copies[row], frequency[row]) if gaps else 0,
            )
    sums += np.column_stack([total.finish() for total in totals])
    log.loc[log.frequency.isna() & ~np.isnan(frequency), "frequency_from"] = "this file"
    log["frequency"], log["missing"] = frequency, missing


class _Total:
    """Everyone's running sum. Four calls fit in a byte, so one look-up adds four variants."""

    def __init__(self, people: int) -> None:
        self._sum, self._packed = np.zeros(people), np.zeros(people, np.uint8)
        self._lookup = np.zeros(1)

    def add(self, copies: np.ndarray, by_copies: Floats, if_missing: Floats | float) -> None:
        if copies.dtype != np.int8:
            self._sum += np.interp(copies, [-1, 0, 1, 2], [float(if_missing), *by_copies])
            return
        self._packed *= 4
        # The low two bits of a missing call are 3.
        self._packed |= copies.view(np.uint8) & 3
        self._lookup = np.add.outer(self._lookup, np.append(by_copies, if_missing)).ravel()
        if len(self._lookup) == 256:
            self.finish()

    def finish(self) -> Floats:
        self._sum += self._lookup.take(self._packed)
        self._packed[:], self._lookup = 0, np.zeros(1)
        return self._sum
