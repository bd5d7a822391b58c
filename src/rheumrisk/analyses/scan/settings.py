"""The `scan` section of a study file."""

from pydantic import Field

from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.records import Record, Texts
from rheumrisk.study import Study

EVERY_COLUMN = "all"
MOST_VARIED, MOST_REFITTED = 13, 20


class Vibration(Record):
    """The `top` tests are refitted with every subset of `among`, beside the scan's other adjusters."""

    among: Texts = Field(min_length=1, max_length=MOST_VARIED)
    top: int = Field(5, ge=1, le=MOST_REFITTED)


class Scan(Record):
    """Without `adjust`, the adjusters are the study's predictors."""

    variables: Texts = Field(min_length=1)
    adjust: Texts | None = None
    vibration: Vibration | None = None

    @property
    def varied(self) -> list[str]:
        return self.vibration.among if self.vibration else []

    @property
    def ranks(self) -> list[int]:
        """The places, in order of evidence, of the tests that are refitted."""
        return list(range(1, self.vibration.top + 1)) if self.vibration else []


def nhanes_of(study: Study) -> Nhanes:
    return (study.data and study.data.nhanes) or Nhanes()


def adjusters_of(study: Study) -> list[str]:
    """An estimate that ignores a sample's matching is biased, so that is always among them."""
    adjust = study.section("scan").adjust
    matched_on = study.case_control.matched_on if study.case_control else []
    return list(dict.fromkeys([*matched_on, *(study.predictors if adjust is None else adjust)]))
