"""Who is in the cohort, how common the outcome is, and each predictor's adjusted effect."""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.study import Study

PREVALENCE_TABLES = tables("prevalence_by_group", "age_standard")
PREVALENCE = Section(
    "prevalence", "Prevalence", PREVALENCE_TABLES, ["prevalence"], "prevalence_figure"
)


def has_cases(study: Study) -> bool:
    return study.outcome_type != "continuous"


def has_prevalence(study: Study) -> bool:
    return has_cases(study) and not study.case_control


def cohort_tables(study: Study) -> dict[str, str]:
    of_predictors = ["characteristics", "weighted_characteristics", "excluded"]
    of_predictors += ["odds_ratios"] if has_cases(study) else []
    of_outcome = "prevalence" if has_cases(study) else "outcome_mean"
    return tables(of_outcome, *(of_predictors if study.predictors else []))


def sections(study: Study) -> list[Section]:
    files = {"flow": "cohort/flow.tsv", **cohort_tables(study)}
    figures = ["flow", "predictors"] if study.predictors and has_cases(study) else ["flow"]
    cohort = Section("cohort", "Cohort", files, figures)
    return [cohort, PREVALENCE] if has_prevalence(study) else [cohort]


ANALYSIS = Analysis(
    sections,
    runs=lambda study: study.data is not None,
    outcome_types=("binary", "continuous", "time_to_event"),
)
