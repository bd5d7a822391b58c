"""A column's cells as numbers, as yes or no, or as the levels of a factor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rheumrisk.tables.numbers import parse_numbers
from rheumrisk.tables.table import Table, plain, plain_header
from rheumrisk.variables import Variable

MISSING = {"", "na", "n/a", ".", "nan", "null", "#n/a", "#null!", "<na>"}
_SPACES = "[\\s\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]+"
YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t"), 1.0) | dict.fromkeys(
    ("no", "n", "false", "f"), 0.0
)


@dataclass(frozen=True)
class Cells:
    """One column. The work is done on its distinct values, which `spread` puts back in the rows."""

    table: Table
    header: str
    missing: Sequence[str] = ()

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, pd.Series]:
        codes, values = pd.factorize(self.table.cells[self.header], use_na_sentinel=False)
        return codes, pd.Series(np.asarray(values) if values.dtype == "category" else values)

    @property
    def _typed(self) -> bool:
        return bool(pd.api.types.is_numeric_dtype(self._distinct[1]))

    @cached_property
    def written(self) -> pd.Series:
        """Each distinct value as text, trimmed. A whole number has no decimal point."""
        values = self._distinct[1]
        text = values.astype(str).where(values.notna(), "").str.replace(_SPACES, " ", regex=True)
        return text.str.replace(r"\.0$", "", regex=True) if self._typed else text.str.strip(' "')

    @cached_property
    def labels(self) -> pd.Series:
        """Each distinct value's label in an SPSS, Stata or SAS file."""
        return self._distinct[1].map(self.table.value_labels.get(self.header, {})).astype(str)

    @cached_property
    def words(self) -> pd.Series:
        """Each distinct value as it is shown: its label, or else as written."""
        return self.labels.str.strip().fillna(self.written)

    @cached_property
    def absent(self) -> pd.Series:
        absent = self._distinct[1].isna() if self._typed else self.written.str.lower().isin(MISSING)
        return absent | self.among(self.missing) if self.missing else absent

    @cached_property
    def _numbers(self) -> pd.Series:
        if self._typed:
            values = self._distinct[1].astype(float)
            return values.where(np.isfinite(values))
        words = self.written.str.lower()
        return parse_numbers(self.table, self.header, words[~words.isin(MISSING)]).reindex(
            words.index
        )

    @property
    def numbers(self) -> pd.Series:
        return self._numbers.mask(self.absent)

    def among(self, names: Sequence[str]) -> pd.Series:
        """Which distinct values are one of `names`, by their text, their label or their number."""
        keys = set(map(plain, names))
        # YAML has turned a study's `true` into "yes".
        keys |= {word for word in ("true", "false") if ("yes" if word == "true" else "no") in keys}
        found = self.written.map(plain).isin(keys) | self.words.map(plain).isin(keys)
        numbers = pd.to_numeric(pd.Series(names, dtype=object), errors="coerce").dropna()
        return found | self._numbers.isin(numbers) if len(numbers) else found

    def yes_or_no(self, options: dict[int, str] | None = None) -> pd.Series:
        """1, 0, or NaN for anything else. `options` may name the two in other words."""
        known = YES_OR_NO | {plain(word): float(value) for value, word in (options or {}).items()}
        if options:
            # F would be false, and could as well be female.
            known = {word: value for word, value in known.items() if len(word) > 1}
        by_word = self.words.map(plain).map(known).astype(float)
        return by_word.fillna(self.numbers.where(self.numbers.isin((0, 1)))).mask(self.absent)

    def levels(self, levels: dict[str, str]) -> pd.Series:
        """Each distinct value's level, by the level's name or label, or NaN."""
        found = pd.Series(np.nan, self.words.index, dtype=str)
        for same in (plain, plain_header):
            known = {same(word): name for name, label in levels.items() for word in (label, name)}
            # The looser match would read 1.5 as 15.
            known = {key: name for key, name in known.items() if same is plain or not key.isdigit()}
            found = found.fillna(self.words.map(same).map(known))
        return found.mask(self.absent)

    def read_as(self, variable: Variable) -> pd.Series:
        if variable.kind == "factor":
            return self.levels(variable.levels)
        if variable.kind == "binary":
            return self.yes_or_no(variable.options)
        by_option = {plain(word): value for value, word in variable.options.items()}
        if by_option and not variable.items:
            return self.numbers.fillna(self.words.map(plain).map(by_option)).astype(float)
        return self.numbers

    def spread(self, distinct: pd.Series) -> pd.Series:
        return distinct.take(self._distinct[0]).set_axis(self.table.cells.index)

    @cached_property
    def counts(self) -> pd.Series:
        return pd.Series(np.bincount(self._distinct[0]))
