"""Who is in the cohort, how common the outcome is, and each predictor's adjusted effect."""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.study import Study

PREVALENCE_TABLES = tables("prevalence_by_group", "age_standard")
PREVALENCE = Section(
    "prevalence", "Prevalence", PREVALENCE_TABLES, ["prevalence"], "prevalence_figure"
)
FOLLOW_UP_TABLES = tables("event_rates", "incidence_curves")
FOLLOW_UP = Section("follow_up", "Follow-up", FOLLOW_UP_TABLES, ["incidence"], "follow_up_figures")
OUTCOME_TABLES = {
    "binary": "prevalence",
    "continuous": "outcome_mean",
    "time_to_event": "event_rates",
}


def has_cases(study: Study) -> bool:
    return not study.is_continuous


def has_prevalence(study: Study) -> bool:
    return study.outcome_name == "binary" and not study.case_control


def outcome_table(study: Study) -> str:
    return OUTCOME_TABLES[study.outcome_name]


def effects_table(study: Study) -> str:
    return "hazard_ratios" if study.follow_up else "odds_ratios"


def cohort_tables(study: Study) -> dict[str, str]:
    of_predictors = ["characteristics", "weighted_characteristics", "excluded"]
    of_predictors += [effects_table(study)] if has_cases(study) else []
    of_predictors += ["hazard_ratios_by_period"] if study.follow_up else []
    of_outcome = FOLLOW_UP_TABLES if study.follow_up else [outcome_table(study)]
    return tables(*of_outcome, *(of_predictors if study.predictors else []))


def sections(study: Study) -> list[Section]:
    files, figures = {"flow": "cohort/flow.tsv", **cohort_tables(study)}, ["flow"]
    if study.predictors and has_cases(study):
        figures += ["predictors", "hazard_ratios"] if study.follow_up else ["predictors"]
    cohort = Section("cohort", "Cohort", files, figures)
    if study.follow_up:
        return [cohort, FOLLOW_UP]
    return [cohort, PREVALENCE] if has_prevalence(study) else [cohort]


ANALYSIS = Analysis(
    sections, runs=lambda study: study.data is not None, outcome_types=tuple(OUTCOME_TABLES)
)
