"""Match every score's weights to one genotype file, and sum them in one pass over it."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.analyses.scores.fates import LAST_USED, Fate
from rheumrisk.analyses.scores.matching import Candidates, ScoreMatcher, find_candidates
from rheumrisk.analyses.scores.part_files import PartFile, writing_parts
from rheumrisk.analyses.scores.settings import Matching
from rheumrisk.analyses.scores.sites import Sites
from rheumrisk.analyses.scores.summing import TERM, Summation, save_terms
from rheumrisk.analyses.scores.variant_index import Coverage, VariantIndex
from rheumrisk.analyses.scores.weight_store import WeightStore
from rheumrisk.analyses.scores.weights import BY_COPIES
from rheumrisk.arrays import Floats, Integers
from rheumrisk.genotypes.variants import Genotypes

_MATCH_TYPES = {"row": np.int64, "fate": np.int8, "variant": str, "site": np.int64, "own": bool}
_ROUNDING = 1e-6


class Matches:
    """What one source did with the weights, in the parts of their store.

    A part has the `row`, `fate` and `variant` of each weight that had candidates, its number of
    `missing` calls, and the `frequency` that was measured, where one was needed.
    """

    def __init__(self, path: Path) -> None:
        self.file = PartFile(path)
        self.source, coverage = json.loads(self.file.note)
        self.coverage = Coverage(**coverage)


@dataclass(frozen=True)
class Scorer:
    """With `own_frequencies`, a missing call counts by the file's frequency even if the weight has one."""

    weights: WeightStore
    matching: Matching
    cores: int = 1
    own_frequencies: bool = False

    def score(
        self,
        genotypes: Genotypes,
        name: str,
        order: Integers,
        output: Path,
        chromosome: str | None = None,
        one_of_several: bool = False,
        earlier: Sequence[Matches] = (),
        is_alone: bool = False,
    ) -> Floats:
        """Write `Matches` to `output`, and give the totals of `Summation.run` for the people in `order`.

        Weights that `earlier` sources have used are passed over. A source that `is_alone` is not read
        if too little matches, since the scores will be refused.
        """
        index = VariantIndex(genotypes, *self.weights.wanted, chromosome)
        coverage, sites = index.coverage, Sites(index)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            shares = self._match(index, sites, folder, one_of_several, earlier)
            del index
            is_hopeless = is_alone and min(shares) < self.matching.min_overlap - _ROUNDING
            summation = Summation(genotypes, sites, order, len(self.weights.scores))
            totals = summation.run([] if is_hopeless else sorted(folder.glob("*.npy")), self.cores)
            matched = PartFile(folder / "matched.arrow")
            with writing_parts(output) as file:
                for part in range(self.weights.scores[-1].parts.stop):
                    file.write(self._with_calls(matched.read(part), summation))
                file.note = json.dumps([name, asdict(coverage)])
        return totals

    def _match(
        self,
        index: VariantIndex,
        sites: Sites,
        folder: Path,
        one_of_several: bool,
        earlier: Sequence[Matches],
    ) -> list[float]:
        """Write the matches and their terms to `folder`. Gives the share of each score that is used."""
        shares, nothing = [], pd.DataFrame(columns=list(_MATCH_TYPES)).astype(_MATCH_TYPES)
        with writing_parts(folder / "matched.arrow") as file:
            for number, score in enumerate(self.weights.scores):
                matcher, size = ScoreMatcher(score, index, sites, self.matching.keep_ambiguous), 0.0
                for part in score.parts:
                    found = find_candidates(index, *self.weights.keys(part), one_of_several)
                    if not len((found := _not_yet_used(found, earlier, part)).rows):
                        file.write(nothing)
                        continue
                    weights = self.weights.file.read(part)
                    matched = matcher.match(weights, found)
                    rows, used = matched.row.to_numpy(), (matched.fate <= LAST_USED).to_numpy()
                    frequency = weights.frequency.to_numpy()[rows]
                    if self.own_frequencies:
                        frequency[:] = np.nan
                    file.write(matched.assign(own=np.isnan(frequency)).astype(_MATCH_TYPES))
                    terms = np.empty(used.sum(), TERM)
                    terms["site"], terms["score"] = matched.site[used], number
                    terms["by_copies"] = weights[BY_COPIES].to_numpy()[rows[used]]
                    terms["frequency"] = frequency[used]
                    save_terms(terms, folder / f"{part:09}.npy")
                    size += weights["size"].to_numpy()[rows[used]].sum()
                matcher.require_same_build()
                shares.append(size / score.size)
        return shares

    def _with_calls(self, matched: pd.DataFrame, summation: Summation) -> pd.DataFrame:
        used = (matched.fate <= LAST_USED).to_numpy()
        missing, frequency = np.zeros(len(matched), np.int32), np.full(len(matched), np.nan)
        sites = matched.site.to_numpy()[used]
        missing[used], frequency[used] = summation.missing[sites], summation.frequencies(sites)
        is_measured = used & matched.own.to_numpy() & ((missing > 0) | self.own_frequencies)
        return matched[["row", "variant"]].assign(
            fate=np.where(is_measured & np.isnan(frequency), np.int8(Fate.NO_CALLS), matched.fate),
            missing=missing,
            frequency=np.where(is_measured, frequency, np.nan),
        )


def _not_yet_used(found: Candidates, earlier: Sequence[Matches], part: int) -> Candidates:
    for matches in earlier if len(found.rows) else []:
        fates = matches.file.read(part, ["row", "fate"])
        kept = ~np.isin(found.rows, fates.row[fates.fate <= LAST_USED])
        found = Candidates(found.rows[kept], found.variants[kept], found.named[kept])
    return found
