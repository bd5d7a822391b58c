"""A results folder as Python objects."""

import io
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from rheumrisk.config.parsing import study_schema
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.models.saved import SavedModel, load_model
from rheumrisk.pipeline.dataframes import flattened
from rheumrisk.pipeline.provenance.first_release import first_release_jobs, reported_settings
from rheumrisk.pipeline.provenance.record import RECORD_FILE, Provenance, read_own_file
from rheumrisk.predict import predict_table
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.theme import draw_figure
from rheumrisk.report.contents import figure_modules, section_files, sections_of
from rheumrisk.report.data import report_data
from rheumrisk.store import read_table
from rheumrisk.study import Study


class Tables(dict[str, pd.DataFrame]):
    """DataFrames by name."""

    def __missing__(self, name: str) -> pd.DataFrame:
        hint = suggestion(name, self) if self else "The run has finished none."
        raise KeyError(f"These results have no table '{name}'. {hint}")

    def __repr__(self) -> str:
        return f"Tables({', '.join(self)})"


class Results:
    """The finished outputs of a study, as `run` and `open_results` give them.

    The tables and the model are read at once, so a later run in the same folder does not change them.

    Attributes
    ----------
    folder : Path
        Where the files are.
    report, calculator, workbook, manuscript, checklists : Path
        The files to read and to share.
    tables : dict of str to DataFrame
        Each file in `tables/`, by its name without the extension. They are in full, with small
        counts, and so are not for sharing.
    figures : list of str
        The names that `figure` takes.
    model : SavedModel
        The study's `model.json`, as `load_model` gives it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        record = read_own_file(Provenance, self.folder / RECORD_FILE)
        jobs = record.jobs if record else first_release_jobs(self.folder)
        self._is_first_release = record is None
        self._settings = (record and record.settings) or reported_settings(self.folder)
        # What an interrupted job left has no checksum, and may be half written.
        self._finished = {
            name: stamp
            for job in jobs.values()
            for name, checksum in job.outputs.items()
            if (checksum or not record) and (stamp := self._stamp(name))
        }
        self.tables = Tables(
            (path.stem, read_table(str(self.folder / path)))
            for path in map(Path, sorted(self._finished))
            if path.parent == Path("tables") and path.suffix == ".tsv"
        )
        has_model = "model.json" in self._finished
        self._model = load_model(self.folder / "model.json") if has_model else None

    def __repr__(self) -> str:
        model = "a model" if self._model else "no model"
        return f"<Results in {self.folder}: {len(self.tables)} tables, {model}>"

    @property
    def is_empty(self) -> bool:
        """Whether no job has finished."""
        return not self._finished

    @property
    def model(self) -> SavedModel:
        if not self._model:
            raise StudyError(
                f"{self.folder} has no model.json. Its study saves no risk model, or has not been "
                "run to its end."
            )
        return self._model

    @property
    def report(self) -> Path:
        """The report, `report.html`."""
        return self._file("report.html")

    @property
    def calculator(self) -> Path:
        """The model's calculator as a page of its own, `calculator.html`."""
        return self._file("calculator.html")

    @property
    def workbook(self) -> Path:
        """The tables as a journal prints them, `tables.xlsx`."""
        return self._file("tables.xlsx")

    @property
    def manuscript(self) -> Path:
        """The draft of the methods and results, `manuscript.docx`."""
        return self._file("manuscript.docx")

    @property
    def checklists(self) -> Path:
        """The reporting checklists, `checklists.docx`."""
        return self._file("checklists.docx")

    def predict(
        self,
        people: pd.DataFrame,
        id_column: str | None = None,
        horizon: float | None = None,
        not_measured: str | list[str] | None = None,
        explain: int = 0,
    ) -> pd.DataFrame:
        """Give each person a risk from the study's model, as `rheumrisk predict` does.

        Parameters
        ----------
        people : DataFrame
            A row for each person, with the model's predictors.
        id_column : str, optional
            The column that names each person. The default is the study's own, or `id`.
        horizon : float, optional
            For a study with follow-up, the time by which to give risks, in the study's unit. The
            default is its first horizon. A time past its last is refused.
        not_measured : str or list of str, optional
            The columns whose blanks were never measured, or "all". Any other blank is taken for a
            value that exists and was not given.
        explain : int, default 0
            How many of each person's largest contributions to add.

        Returns
        -------
        DataFrame
            With the index of `people`: `id`, the risk with its 95% credible interval, and a `note`.
            A row with a missing, unknown or impossible value keeps its place, and its note says why
            it has no risk. With follow-up there is also a column `horizon`.

        Examples
        --------
        >>> people["risk"] = results.predict(people).risk
        """
        if not isinstance(people, pd.DataFrame):
            raise StudyError(f"people: give a DataFrame, not a {type(people).__name__}.")
        risks = predict_table(
            self.model, flattened(people, "people"), id_column, horizon, not_measured or (), explain
        )
        return risks.set_axis(people.index)

    @property
    def figures(self) -> list[str]:
        return [name for name, files in self._figure_files.items() if self._has(files)]

    def figure(self, name: str) -> Figure:
        """Draw one of the report's figures afresh, for you to change and save.

        As in the report, small counts are withheld and simulated data are labelled.

        Parameters
        ----------
        name : str
            One of `figures`, such as "roc".

        Returns
        -------
        matplotlib.figure.Figure
            It shows when it is the last line of a notebook's cell. pyplot does not manage it.

        Examples
        --------
        >>> figure = results.figure("roc")
        >>> figure.axes[0].set_title("Discrimination", loc="left")
        >>> figure.savefig("roc.png", dpi=300)
        """
        data = self._figure_data(name)
        draw = getattr(import_module(figure_modules(self._study)[name]), name)

        def with_ticks(data: ReportData) -> Figure:
            # Ticks are made at the first drawing, which must happen in the theme's style.
            figure: Figure = draw(data)
            figure.draw_without_rendering()
            return figure

        try:
            figure = draw_figure(with_ticks, data)
        except (KeyError, AttributeError) as error:
            if not self._is_first_release:
                raise
            raise StudyError(
                f"{self.folder} is from rheumrisk 0.1.0, whose tables lack something that the "
                f"figure '{name}' now shows. Run the study again."
            ) from error
        # IPython knows how to show a figure only once pyplot has been used.
        vars(figure)["_repr_png_"] = partial(_as_png, figure)
        return figure

    def _figure_data(self, name: str) -> ReportData:
        if name not in self._figure_files:
            hint = suggestion(name, self._figure_files)
            raise StudyError(f"This study has no figure '{name}'. {hint}")
        files, study = self._figure_files[name], self._study
        for path in files.values():
            if path not in self._finished:
                raise StudyError(
                    f"The figure '{name}' needs {self.folder / path}, which has not been made. "
                    "Run the study to its end."
                )
            if self._stamp(path) != self._finished[path]:
                raise StudyError(
                    f"{self.folder / path} has changed since these results were opened. Open them "
                    "again with open_results."
                )
        paths = {key: self.folder / path for key, path in files.items()}
        data = report_data(paths, study.uses_examples, study.compares_models)
        if self._is_first_release and study.data and study.data.table:
            # That release had no small-cell rule, so its description of the cohort asks for none.
            rule = {"smallest_cell": study.data.smallest_cell}
            data.description = data.description.model_copy(update=rule)
        return data

    @cached_property
    def _study(self) -> Study:
        if not self._settings:
            raise StudyError(
                f"{self.folder} does not record its study's settings, which the figures need. "
                "Run the study to its end."
            )
        # No figure depends on the sampler, which this machine may not have.
        return study_schema().model_validate(self._settings | {"posterior": {}})

    @cached_property
    def _figure_files(self) -> dict[str, dict[str, str]]:
        return {
            name: section_files(self._study, section)
            for _, section in sections_of(self._study)
            for name in section.figures
        }

    def _file(self, name: str) -> Path:
        if name not in self._finished:
            raise StudyError(f"{self.folder} has no {name}. Run the study to its end.")
        return self.folder / name

    def _has(self, files: dict[str, str]) -> bool:
        return self._finished.keys() >= set(files.values())

    def _stamp(self, name: str) -> tuple[int, int] | None:
        path = self.folder / name
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None


def _as_png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=130)
    return stream.getvalue()
