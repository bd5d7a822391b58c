"""The checks of `follow_up` that need no data."""

from rheumrisk.cohort.settings import FollowUp
from rheumrisk.errors import StudyError, check_names
from rheumrisk.nhanes.catalogue import FOLLOWED_UNTIL
from rheumrisk.nhanes.cycles import ALL
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.study import Study


def check_follow_up(study: Study) -> None:
    if not (follow_up := study.follow_up):
        if study.linked_death:
            raise StudyError(
                f"outcome: '{study.outcome}' needs `follow_up`, since some people were followed for "
                "far longer than others. Add a line such as `follow_up: {horizons: [5, 10]}`, in years."
            )
        return
    if study.is_continuous:
        raise StudyError(
            "follow_up: a continuous outcome has no event to wait for. Remove `follow_up` or "
            "`outcome_type`."
        )
    if study.case_control:
        raise StudyError(
            "case_control: with `follow_up`, the rows must be a cohort, since risks over time "
            "cannot be had from people who were chosen by their outcome. Remove one of the two keys."
        )
    if study.data and study.data.table:
        _check_columns(study, follow_up)
    elif study.data and study.data.nhanes:
        _check_mortality(study, follow_up, study.data.nhanes)


def _check_mortality(study: Study, follow_up: FollowUp, nhanes: Nhanes) -> None:
    known = nhanes.catalogue
    if not study.linked_death:
        raise StudyError(
            f"follow_up: NHANES sees each person once, so '{study.outcome}' has no follow-up. Only "
            f"these outcomes do: {', '.join(known.deaths)}. Name one, or remove `follow_up`."
        )
    for key, value in follow_up.model_dump(exclude_defaults=True, exclude={"horizons"}).items():
        if (key, value) != ("unit", "years"):
            raise StudyError(
                f"follow_up.{key}: it is for a table. In NHANES, follow-up is in years from the "
                "examination, and other deaths compete with a named cause. Give only `horizons`."
            )
    if study.controls:
        raise StudyError(
            "controls: in NHANES, everyone who was still alive is censored. Remove it."
        )
    own = [cycle for name, cycle in known.cycles.items() if {name, ALL} & set(nhanes.cycles)]
    first = min((cycle.first_year for cycle in own if cycle.mortality), default=FOLLOWED_UNTIL)
    if 0 < FOLLOWED_UNTIL - first < study.horizons[-1]:
        raise StudyError(
            f"follow_up.horizons: deaths are known to the end of {FOLLOWED_UNTIL - 1}, so cycles "
            f"from {first} on have at most {FOLLOWED_UNTIL - first} years of follow-up, not "
            f"{study.horizons[-1]:g}. Choose an earlier horizon, in years, or earlier cycles."
        )


def _check_columns(study: Study, follow_up: FollowUp) -> None:
    dates = [date for date in (follow_up.start, follow_up.end) if date]
    if len(dates) != (0 if follow_up.time else 2):
        raise StudyError(
            "follow_up: give either `time`, the column that says how long each person was followed, "
            "or both `start` and `end`, two columns of dates."
        )
    if follow_up.date_order and not dates:
        raise StudyError("follow_up.date_order: it is for the dates `start` and `end`. Remove it.")
    named = [study.outcome, *follow_up.names]
    check_names("follow_up", named, named)
    analysed = {name.casefold(): name for name in study.analysed}
    for name in filter(None, [follow_up.time, follow_up.end]):
        if name.casefold() in analysed:
            raise StudyError(
                f"predictors: '{analysed[name.casefold()]}' says when follow-up ended, which is a "
                "part of the outcome, and would give it away. Remove it."
            )
