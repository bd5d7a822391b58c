"""Other people's models, validated on this study's people. Its setting is their files."""

from collections.abc import Sequence
from pathlib import PurePath

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.errors import StudyError
from rheumrisk.records import Texts
from rheumrisk.study import Study

UPDATES = tables("published_recalibration")


def model_names(paths: Sequence[str]) -> list[str]:
    """Each file's name without its extension. Files that share one take their folders' names."""
    files = list(map(PurePath, paths))
    stems = [file.stem.casefold() for file in files]
    names = [
        file.parent.name if stems.count(stem) > 1 else file.stem
        for file, stem in zip(files, stems, strict=True)
    ]
    folded = [name.casefold() for name in names]
    for path, name in zip(paths, folded, strict=True):
        if folded.count(name) > 1 or not name.strip("."):
            raise StudyError(
                f"published: each model's results go under its file's name, and {path} has none of "
                "its own. List each file once, and rename any two that have the same name."
            )
    return names


def validation_tables(study: Study) -> dict[str, str]:
    parts = ["calibration", "weighted", "decisions", "classification"]
    parts += ["smooth_calibration"] if study.horizons else []
    return tables("published", *(f"published_{part}" for part in parts))


def sections(study: Study) -> list[Section]:
    files = validation_tables(study) | (UPDATES if study.recalibrate else {})
    title = "Published models" if len(study.section("published")) > 1 else "Published model"
    updated = model_names(study.section("published")) if study.recalibrate else []
    models = {f"recalibrated_{n}": f"published/{name}/model.json" for n, name in enumerate(updated)}
    figures = ["published_calibration", "published_decisions"]
    return [Section("published", title, files, figures, models=models)]


def check(study: Study) -> None:
    if not study.section("published"):
        raise StudyError("recalibrate: it updates the models under `published`, and there is none.")
    model_names(study.section("published"))


ANALYSIS = Analysis(
    sections,
    Texts,
    runs=lambda study: bool(study.section("published") or study.recalibrate),
    check=check,
    outcome_types=("binary", "time_to_event"),
)
