"""The association paper: is this exposure related to this outcome?"""

from rheumrisk.analyses.association.settings import Association
from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.errors import StudyError, check_names
from rheumrisk.study import Study

TABLES = tables(
    "association",
    "association_models",
    "association_groups",
    "association_table_1",
    "association_curve",
    "association_distribution",
    "association_risks",
    "association_subgroups",
    "association_checks",
)
FIGURES = ["association_effects", "association_dose_response", "association_checks"]


def own_tables(study: Study) -> dict[str, str]:
    return TABLES | (tables("association_incidence") if study.horizons else {})


def _sections(study: Study) -> list[Section]:
    subgroups = ["association_subgroups"] if study.section("association").subgroups else []
    curves = ["association_incidence"] if study.horizons else []
    # The small-cell rule thins the groups' curves to the times that everyone's curve shows.
    files = own_tables(study) | (tables("incidence_curves") if study.horizons else {})
    return [Section("association", "Association", files, FIGURES + subgroups + curves)]


def _check(study: Study) -> None:
    association: Association = study.section("association")
    sets = {f"adjust.{name}": names for name, names in (association.adjust or {}).items()}
    lists = {"exposure": association.exposure, "subgroups": association.subgroups} | sets
    for key, names in lists.items():
        check_names(f"association.{key}", names, names)
        if (
            key != "exposure"
            and len(association.exposure) == 1
            and association.exposure[0] in names
        ):
            raise StudyError(
                f"association.{key}: '{association.exposure[0]}' is the exposure. Remove it here."
            )
    adjusters = association.adjusters if association.adjust else study.predictors
    for key, names, known, role in (
        ("splines", association.splines, adjusters, "in any adjustment set"),
        ("cuts", list(association.cuts), association.subgroups, "among the subgroups"),
    ):
        for name in names:
            if name not in known:
                raise StudyError(f"association.{key}: '{name}' is not {role}.")


ANALYSIS = Analysis(
    _sections,
    Association,
    check=_check,
    variables=lambda study: study.section("association").variables,
    outcome_types=("binary", "continuous", "time_to_event"),
)
