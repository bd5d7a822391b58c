"""Genetic risk scores, which become predictors of the study."""

from rheumrisk.analyses.declaration import Analysis, Example, Section
from rheumrisk.analyses.scores.settings import Scores, require_table_with_ids

SECTION = Section("scores", "Genetic scores", {"score_summary": "scores/summary.tsv"})
EXAMPLE_FILES = [
    "first.csv",
    "second.csv",
    "people.bed",
    "hla.csv",
    "snp-weights.csv",
    "hla-weights.csv",
]
ANALYSIS = Analysis(
    lambda study: [SECTION],
    Scores,
    check=lambda study: require_table_with_ids(study, "scores"),
    outcome_types=(),
    example=Example("case_control", EXAMPLE_FILES, "write_case_control"),
)
