"""A variable that is a part of the outcome, or of an adjuster, is no exposure."""

from collections.abc import Callable, Collection, Sequence

from rheumrisk.analyses.scan.statuses import LeftOutError, Status
from rheumrisk.cohort.leakage import check_leakage
from rheumrisk.errors import StudyError
from rheumrisk.formulas.dependencies import raw_inputs
from rheumrisk.study import Study


def require_no_other_role(
    name: str,
    study: Study,
    adjust: Sequence[str],
    columns_of: Callable[[str], Collection[str]],
    also_of_outcome: Sequence[str] = (),
) -> None:
    """`columns_of` gives the source's own columns behind a variable."""
    formulas = study.formulas
    try:
        check_leakage([*study.outcome_parts, *also_of_outcome], [name], formulas, columns_of)
    except StudyError as error:
        raise LeftOutError(Status.OUTCOME, str(error).removeprefix("predictors: ")) from None
    own = [set(columns_of(each)) for each in raw_inputs([name], formulas)]
    for adjuster in adjust:
        columns = {
            column for each in raw_inputs([adjuster], formulas) for column in columns_of(each)
        }
        if all(each & columns for each in own):
            raise LeftOutError(
                Status.ADJUSTER, f"It is the adjuster '{adjuster}', or a part of it."
            )
