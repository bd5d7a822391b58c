"""A user's table, read but not yet understood."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from rheumrisk.errors import StudyError, suggestion

# The header must be among this many rows at the top.
HEADER_ROWS = 100


def plain(text: object) -> str:
    """Text without the differences of case and spacing that people do not mean."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())


def plain_header(text: object) -> str:
    """A column's name without separators, but for those between digits: q1_1 is not q11."""
    return re.sub(r"(?<!\d)_|_(?!\d)", "", re.sub(r"[\s_\-.]+", "_", plain(text)))


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1)).rename(columns=str)


@dataclass(frozen=True)
class Table:
    """Cells as text or numbers, indexed by the row numbers that the user sees in the file."""

    name: str
    cells: pd.DataFrame
    value_labels: dict[str, dict[object, str]] = field(default_factory=dict)
    column_labels: dict[str, str] = field(default_factory=dict)
    # Whether the file's separator or another clue leaves a decimal comma open.
    may_use_decimal_comma: bool = False
    decimal: str | None = None
    # How many rows of totals were dropped from the end.
    total_rows: int = 0

    def find(self, wanted: str) -> str | None:
        """The header that means `wanted`, if there is one."""
        for same, headers in self._headers.items():
            found = headers.get(same(wanted), [])
            if len(found) > 1:
                raise StudyError(
                    f"{self.name} has {len(found)} columns named '{wanted}'. Rename one."
                )
            if found:
                return found[0]
        return None

    @cached_property
    def _headers(self) -> dict[Callable[[object], str], dict[str, list[str]]]:
        """The headers under each way of comparing names, from the strictest."""
        found: dict[Callable[[object], str], dict[str, list[str]]] = {}
        for same in (str, plain, plain_header):
            found[same] = {}
            for header in self.cells:
                found[same].setdefault(same(header), []).append(str(header))
        return found

    def header(self, wanted: str) -> str:
        if (found := self.find(wanted)) is None:
            raise StudyError(
                f"{self.name} has no column '{wanted}'. {suggestion(wanted, list(self.cells)[:60])}"
            )
        return found

    def fault(self, header: str, where: pd.Series, problem: str) -> StudyError:
        """An error about the first of the rows `where`."""
        row = where.idxmax()
        value = self.cells[header][row]
        shown = "an empty cell" if pd.isna(value) or value == "" else f"'{value}'"
        code = str(value).removesuffix(".0")
        for labelled, label in self.value_labels.get(header, {}).items():
            if str(labelled).removesuffix(".0") == code:
                shown = f"'{label}' (code {code})"
        return StudyError(f"{self.name}, row {row}: {shown} in '{header}' {problem}")


def header_position(rows: Sequence[Sequence[object]], wanted: Iterable[str]) -> tuple[int, int]:
    """The row that names most of the wanted columns, or else the first full one; and how many it names."""
    names = set(map(plain_header, wanted))
    filled = [[cell for cell in row if pd.notna(cell) and str(cell).strip()] for row in rows]
    named = [len(names & set(map(plain_header, set(row)))) for row in filled]
    if any(named):
        # A title may be one column's name, but the header is longer.
        position = max(range(len(rows)), key=lambda each: (named[each], len(filled[each]), -each))
        return position, named[position]
    widest = max(map(len, filled), default=0)
    return next((i for i, row in enumerate(filled) if len(row) > widest * 0.6), 0), 0
