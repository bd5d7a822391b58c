"""A finished scan, as the report and the figures speak of it."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rheumrisk.analyses.scan.statuses import Status
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE
from rheumrisk.presentation.results import ReportData

KEYS = ["variable", "table", "term"]


@dataclass(frozen=True)
class ScanView:
    results: ReportData

    @cached_property
    def tests(self) -> pd.DataFrame:
        """In order of evidence, each with the `file` and `text` of its association study."""
        tests = self.results["scan"].merge(self.results["scan_studies"], how="left")
        return tests.assign(found=tests.q < FALSE_DISCOVERY_RATE, name=_names(tests))

    @cached_property
    def findings(self) -> pd.DataFrame:
        return self.tests[self.tests.found]

    @cached_property
    def studies(self) -> pd.DataFrame:
        """The findings' studies or, with no finding, that of the smallest p-value."""
        return (self.findings if len(self.findings) else self.tests[:1]).drop_duplicates("file")

    @cached_property
    def statuses(self) -> pd.Series:
        return self.results["scan_log"].status.value_counts()

    @property
    def tested(self) -> int:
        return int(self.statuses[Status.TESTED])

    @property
    def withheld(self) -> int:
        return self.results.length("scan") - len(self.tests)

    @cached_property
    def unread_files(self) -> pd.DataFrame:
        return self.results["scan_files"].dropna(subset="problem")

    @property
    def measure(self) -> str:
        return str(next(iter(self.tests.measure), "effect")).replace("_", " ")

    @property
    def units(self) -> str:
        """What a test must have enough of."""
        return {"hazard ratio": "events", "difference": "people"}.get(
            self.measure, "cases or controls"
        )

    @property
    def is_ratio(self) -> bool:
        return self.measure != "difference"

    @cached_property
    def digits(self) -> int:
        """Decimal places that show a typical interval's width, in whatever unit the outcome has."""
        if self.is_ratio or self.tests.empty:
            return 2
        width = (self.tests.high - self.tests.low).median()
        return max(0, 1 - math.floor(math.log10(width)))

    @property
    def has_external(self) -> bool:
        return bool(self.results.description.external)

    @cached_property
    def vibration(self) -> pd.DataFrame:
        summaries = self.results["scan_vibration"]
        return summaries.merge(self.tests[[*KEYS, "name", "found"]])


def _names(tests: pd.DataFrame) -> pd.Series:
    """Each test's label, with its comparison if it is of a category."""
    return tests.label.where(tests.term == "per_sd", tests.label + ": " + tests.per)
