"""The checks of `follow_up` that need no data."""

from rheumrisk.cohort.settings import FollowUp
from rheumrisk.errors import StudyError, check_names
from rheumrisk.study import Study


def check_follow_up(study: Study) -> None:
    if not (follow_up := study.follow_up):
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
