"""The scan: which of many variables are related to this outcome?"""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.analyses.scan.candidates import plan_scan
from rheumrisk.analyses.scan.settings import EVERY_COLUMN, Scan
from rheumrisk.errors import StudyError, check_names
from rheumrisk.study import Study

TABLES = tables("scan", "scan_log", "scan_files") | {"scan_studies": "scan/studies.tsv"}
STUDY_FOLDER = "scan/studies"
VIBRATION_TABLES = tables("scan_vibration", "scan_vibration_models")


def _sections(study: Study) -> list[Section]:
    files, figures = TABLES | {"scan_study_folder": STUDY_FOLDER}, ["scan_volcano"]
    if study.section("scan").vibration:
        files, figures = files | VIBRATION_TABLES, [*figures, "scan_vibration"]
    return [Section("scan", "Scan", files, figures)]


def _check(study: Study) -> None:
    scan: Scan = study.section("scan")
    lists = {"variables": scan.variables, "adjust": scan.adjust or []}
    for key, names in (lists | {"vibration.among": scan.varied}).items():
        check_names(f"scan.{key}", names, names)
    for name in set(scan.varied) & set(study.case_control.matched_on if study.case_control else []):
        raise StudyError(
            f"scan.vibration.among: the sample is matched on '{name}', so every model needs it. "
            "Remove it here."
        )
    if study.data and study.data.nhanes:
        plan_scan(study, scan.variables)
    elif EVERY_COLUMN in scan.variables and len(scan.variables) > 1:
        others = [name for name in scan.variables if name != EVERY_COLUMN]
        check_names("scan.variables, beside `all`", others, list(study.derived) or [EVERY_COLUMN])


def _variables(study: Study) -> list[str]:
    """A table's cohort works out the scanned formulas too. In NHANES each has cycles of its own."""
    scan: Scan = study.section("scan")
    formulas = study.derived if study.data and study.data.table else {}
    named = [*(scan.adjust or []), *scan.varied, *filter(formulas.__contains__, scan.variables)]
    return list(dict.fromkeys(named))


ANALYSIS = Analysis(
    _sections,
    Scan,
    check=_check,
    variables=_variables,
    default_predictors=lambda study: study.section("scan").adjust or [],
    # Any column may have notes. The scan's job refuses notes on a column that is not there.
    columns=lambda study: list(study.data.columns) if study.data else [],
    outcome_types=("binary", "continuous", "time_to_event"),
)
