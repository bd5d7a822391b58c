"""The finished files of a study, by the names that the rules give them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from rheumrisk.store import read_json, read_record, read_table
from rheumrisk.variables import Description

SAMPLE_LABELS = {
    "train": "Training",
    "validation": "Validation",
    "test": "Test",
    "cross_validation": "Cross-validation",
    "external": "External",
    "in_sample": "In-sample",
    "external_refitted": "External, refitted",
    "simulation": "Simulation",
    "patients": "Patients",
}


class Results:
    """`results["roc"]` is the table of that name, read when first used."""

    def __init__(
        self, paths: Mapping[str, Any], simulated: bool = False, split: bool = True
    ) -> None:
        self._simulated, self.split = simulated, split
        self.paths = {name: str(path) for name, path in paths.items() if path}
        self._tables: dict[str, pd.DataFrame] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.paths

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = read_table(self.paths[name])
        return self._tables[name]

    def rows(self, name: str, **values: object) -> pd.DataFrame:
        """The rows of a table that have these values."""
        table = self[name]
        return table[table[list(values)].eq(pd.Series(values)).all(axis=1)]

    def row(self, name: str, **values: object) -> pd.Series | None:
        found = self.rows(name, **values)
        return found.iloc[0] if len(found) else None

    def record(self, name: str) -> Any:
        return read_json(self.paths[name])

    @cached_property
    def description(self) -> Description:
        return read_record(Description, self.paths["description"])

    @property
    def simulated(self) -> bool:
        return self._simulated or ("description" in self and self.description.simulated)
