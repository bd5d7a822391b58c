"""The scores of a sample, and what its user should be told about them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rheumrisk.analyses.scores.fates import WORDS, Fate
from rheumrisk.analyses.scores.match_log import as_logged
from rheumrisk.analyses.scores.overlap import ONLY_VARIANTS, matched_proportion
from rheumrisk.arrays import Booleans, Floats

# People with calls for less of a score's weight than this are named in its notes.
FEW_CALLS = 0.5


@dataclass(frozen=True)
class SampleScores:
    """`sums` has a column a score, with every missing call filled.

    `called` is the share of the matched weight for which each person has calls, and in `table` a
    person with none has no score. `log` has a row a weight, with its match status (`fate`) and the
    frequency used; it is empty if it was written out instead. `summary` sums it up.
    """

    people: pd.DataFrame
    sums: Floats
    called: Floats
    summary: pd.DataFrame
    log: pd.DataFrame
    lists_only_variants: bool

    @property
    def without_calls(self) -> Booleans:
        """Who has no call in any of the scores."""
        return np.asarray((self.called == 0).all(axis=1))

    @property
    def table(self) -> pd.DataFrame:
        sums = pd.DataFrame(self.sums, columns=self.summary.score.unique()).mask(self.called == 0)
        return pd.concat([self.people.id, sums], axis=1)

    @property
    def match_log(self) -> pd.DataFrame:
        return as_logged(self.log)

    @property
    def notes(self) -> Iterator[str]:
        if "family" in self.people:
            yield (
                "Two families have people with the same IID, so every ID is FID_IID, such as "
                f"{self.people.id.iloc[0]}."
            )
        scores = self.summary.groupby("score", sort=False)
        for (name, rows), called in zip(scores, self.called.T, strict=True):
            counts = rows.groupby("fate", sort=False).weights.sum()
            counts = counts.sort_values(ascending=False, kind="stable")
            statuses = ", ".join(f"{count:,} {fate}" for fate, count in counts.items())
            yield f"{name}: {matched_proportion(rows):.0%} of the weight is used ({statuses})."
            if self.lists_only_variants and WORDS[Fate.ABSENT] in counts:
                yield f"{name}: An absent variant adds nothing to the score. {ONLY_VARIANTS}"
            if own := rows.filled.sum():
                yield (
                    f"{name}: {own:,} variants have missing calls and no reference frequency. This "
                    "file's own was used, so those people's scores depend on who else is in it."
                )
            for who, problem in (
                (called == 0, "No call at all"),
                ((called > 0) & (called < FEW_CALLS), "Calls for under half of the weight"),
            ):
                if len(ids := self.people.id[who]):
                    listed = ", ".join(ids[:5]) + ", ..." * (len(ids) > 5)
                    yield f"{name}: {problem} in {len(ids):,} of {len(who):,} people ({listed})."
