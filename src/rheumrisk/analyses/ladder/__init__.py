"""Model ladders, after Karlson et al. (2013): does a new factor help?"""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.analyses.ladder.settings import Ladder
from rheumrisk.errors import StudyError, check_names
from rheumrisk.study import Study
from rheumrisk.variables import cohort_name

TABLES = tables(
    "ladder_rungs", "ladder_pairs", "ladder_effects", "ladder_calibration", "ladder_selection"
)
SECTION = Section("ladder", "Ladder", TABLES, ["ladder", "ladder_calibration"])


def _check(study: Study) -> None:
    ladder: Ladder = study.section("ladder")
    check_names("ladder.by", [ladder.by] if ladder.by else [], study.predictors)
    first, *_ = ladder.parts(study.predictors).values()
    for name in study.case_control.matched_on if study.case_control else []:
        if name != ladder.by and (cohort_name(name),) not in first:
            raise StudyError(
                f"ladder: the sample is matched on '{name}', so the first rung needs it."
            )


ANALYSIS = Analysis(
    lambda study: [SECTION],
    Ladder,
    check=_check,
    saves_model=True,
    outcome_types=("binary", "time_to_event"),
)
