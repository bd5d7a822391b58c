"""What an analysis tells the study file, the workflow and the report about itself.

This is read before any job starts, so an analysis's `__init__.py` and settings import no numerical
library.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rheumrisk.study import Study


@dataclass(frozen=True)
class Section:
    """A section of the report, whose template is `id`.html in the analysis's folder.

    `files` are what it and its figures read, by name and by path under the results. Each of
    `figures` is a function of the analysis's `figure_module`. An `appendix` follows the calculator.
    `models` are further saved models, by name and path, whose equations the report prints.
    """

    id: str
    title: str
    files: Mapping[str, str] = field(default_factory=dict)
    figures: Sequence[str] = ()
    figure_module: str = "figures"
    appendix: bool = False
    models: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Example:
    """Simulated files that a study can name as `simulated:FILE`. `writer` is in the folder's example.py."""

    name: str
    files: Sequence[str]
    writer: str


@dataclass(frozen=True)
class Analysis:
    """An analysis with `settings` has a key of its own name in the study file, and runs if that is given.

    One without has `runs` instead. `check` raises a StudyError for settings that cannot work.
    """

    sections: Callable[[Study], Sequence[Section]]
    settings: Any = None
    runs: Callable[[Study], bool] | None = None
    check: Callable[[Study], None] = lambda study: None
    # The outcome types that it takes. With none, it does not look at the outcome.
    outcome_types: Sequence[str] = ("binary",)
    needs_cohort: bool = True
    saves_model: bool = False
    # Columns of the study's table that it reads, besides the outcome and the predictors.
    columns: Callable[[Study], Sequence[str]] = lambda study: ()
    # Variables that it needs in the cohort's files, whether or not they are predictors.
    variables: Callable[[Study], Sequence[str]] = lambda study: ()
    # Those of them that are the predictors of a study that lists none. By default they all are. An
    # analysis that says which can run without any.
    default_predictors: Callable[[Study], Sequence[str]] | None = None
    example: Example | None = None


def tables(*names: str) -> dict[str, str]:
    return {name: f"tables/{name}.tsv" for name in names}
