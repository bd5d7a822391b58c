"""Which products of predictors are real interactions, and what they mean as risks."""

from rheumrisk.analyses.declaration import Analysis, Section, tables

SECTION = Section(
    "interactions",
    "Interactions",
    tables("interactions", "interaction_effects", "interaction_risks"),
    ["interaction_tests", "interaction_risks"],
)
ANALYSIS = Analysis(
    lambda study: [SECTION] if study.terms.order > 1 else [],
    runs=lambda study: study.compares_models,
    outcome_types=("binary", "time_to_event"),
)
