"""The files of the cohort stage, whatever the source."""

from typing import Any

from rheumrisk.data.cohort import Intake, select_cohort
from rheumrisk.store import write_record, write_table


def write_cohort(intake: Intake, seed: int, paths: Any) -> None:
    selection = select_cohort(intake, seed)
    selection.cohort.to_parquet(paths["cohort"])
    selection.eligible.to_parquet(paths["eligible"])
    write_table(selection.flow, paths["flow"])
    write_record(intake.about, paths["description"])
