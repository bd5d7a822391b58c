"""Numbered access to the records of a file that can only be read from its start."""

from collections.abc import Callable, Iterator
from itertools import islice

from rheumrisk.errors import StudyError


class Cursor[Record]:
    """Moves forward from the last record that it gave, and starts again for an earlier one."""

    def __init__(self, name: str, records: Callable[[], Iterator[Record]]) -> None:
        self._name, self._from_the_start = name, records
        self._rest: Iterator[Record] = iter(())
        self._last: tuple[int, Record] | None = None

    def __getitem__(self, number: int) -> Record:
        if self._last and number == self._last[0]:
            return self._last[1]
        passed = self._last[0] + 1 if self._last else 0
        if not self._last or number < passed:
            self._rest, passed = self._from_the_start(), 0
        for record in islice(self._rest, number - passed, None):
            self._last = number, record
            return record
        raise StudyError(f"{self._name} is cut off or damaged.")
