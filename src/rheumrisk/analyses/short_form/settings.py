"""The `short_form` section of a study file, and what its jobs need from the rest of the study."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StrictInt, field_validator

from rheumrisk.errors import StudyError, check_names
from rheumrisk.records import Record, Texts, as_list
from rheumrisk.search.specification import FixedSizeSpecification
from rheumrisk.seeds import derive_seed
from rheumrisk.study import Study
from rheumrisk.variables import cohort_name

LARGEST_SIZE = 50

Size = Annotated[StrictInt, Field(ge=1, le=LARGEST_SIZE)]


class ShortForm(Record):
    """A form's size is its number of predictors. No answer scores more than `most_points`."""

    sizes: Annotated[list[Size], BeforeValidator(as_list), Field(min_length=1)]
    among: Annotated[Texts, Field(min_length=1)] | None = None
    most_points: StrictInt = Field(10, ge=1, le=100)

    @field_validator("sizes")
    @classmethod
    def _rising(cls, sizes: list[int]) -> list[int]:
        if repeated := [size for size in sizes if sizes.count(size) > 1]:
            raise ValueError(f"{repeated[0]} is listed twice.")
        return sorted(sizes)


class Choice(Record):
    """The predictors that a form may have, and those that it must have, by their cohort names."""

    among: list[str]
    always: list[str]

    @classmethod
    def of(cls, study: Study) -> "Choice":
        among = study.section("short_form").among or study.predictors
        return cls(
            among=sorted(map(cohort_name, among)), always=list(map(cohort_name, _matched(study)))
        )


def check(study: Study) -> None:
    form: ShortForm = study.section("short_form")
    check_names("short_form.among", form.among or [], study.predictors)
    among = form.among or study.predictors
    if form.sizes[-1] > len(among):
        raise StudyError(
            f"short_form.sizes: a form of {form.sizes[-1]} predictors cannot be chosen from "
            f"{len(among)}. Ask for smaller sizes, or list more predictors."
        )
    needed = dict.fromkeys(_matched(study), "the sample is matched on it") | {
        decider: f"it decides who is asked '{name}' (only_for)"
        for name in among
        for decider in study.only_for.get(name, {})
    }
    for name, reason in needed.items():
        if name not in among:
            raise StudyError(f"short_form.among: add '{name}', since {reason}.")
    if form.sizes[0] <= len(_matched(study)):
        raise StudyError(
            f"short_form.sizes: every form holds the matching variables ({', '.join(_matched(study))}), "
            f"so the smallest size is {len(_matched(study)) + 1}."
        )


def search_specification(study: Study, partition: str, size: int) -> FixedSizeSpecification:
    """The study's `search`, less the settings that only a search for components has."""
    return FixedSizeSpecification(
        algorithm=study.search.algorithm.model_copy(update={"fitness": "mode", "leading": 0}),
        prior_scale=study.prior_scale,
        seed=derive_seed(study.seed, "short_form", partition, size),
        size=size,
    )


def optional_gates(study: Study) -> dict[str, list[str]]:
    """For each survey question, the answers that lead to it but need not be known."""
    concepts = study.catalogue.concepts if study.data and study.data.nhanes else {}
    return {name: list(each.also_asked_if) for name, each in concepts.items() if each.also_asked_if}


def _matched(study: Study) -> list[str]:
    return study.case_control.matched_on if study.case_control else []
