"""What a study's report is made of, gathered from its analyses. It imports no numerical library."""

from rheumrisk.analyses import analyses_of, model_files
from rheumrisk.analyses.declaration import Section
from rheumrisk.study import Study

PAGE, WORKBOOK = "report.html", "tables.xlsx"
MANUSCRIPT, CHECKLISTS = "manuscript.docx", "checklists.docx"
OUTPUTS = [PAGE, WORKBOOK, MANUSCRIPT, CHECKLISTS]
# Every section of a cohort's report may read these, the people only to apply the small-cell rule.
COHORT_FILES = {
    "description": "cohort/description.json",
    "cohort": "cohort/cohort.parquet",
    "eligible": "cohort/eligible.parquet",
}


def sections_of(study: Study) -> list[tuple[str, Section]]:
    """Each section, with the name of its analysis."""
    return [
        (name, section)
        for name, analysis in analyses_of(study).items()
        for section in analysis.sections(study)
    ]


def section_files(study: Study, section: Section) -> dict[str, str]:
    """By name, the paths under the results that a section reads."""
    return {**section.files, **(COHORT_FILES if study.data else {})}


def report_files(study: Study) -> dict[str, str]:
    """The same for the whole report."""
    files = {"files": "data/files.tsv"} if study.data else {}
    for _, section in sections_of(study):
        files |= section_files(study, section)
    return files | model_names(study)


def model_names(study: Study) -> dict[str, str]:
    """The path of each saved model, by its name among the results."""
    return {
        "model" if path == "model.json" else f"{analysis}_model": path
        for analysis, path in model_files(study).items()
    } | {name: path for _, each in sections_of(study) for name, path in each.models.items()}


def figure_modules(study: Study) -> dict[str, str]:
    """By each figure's name, the module that draws it."""
    return {
        figure: f"rheumrisk.analyses.{name}.{section.figure_module}"
        for name, section in sections_of(study)
        for figure in section.figures
    }


def drawing_jobs(study: Study) -> dict[str, tuple[dict[str, str], dict[str, str]]]:
    """For each analysis that has figures: the files that they read, and each one's module."""
    modules = figure_modules(study)
    jobs: dict[str, tuple[dict[str, str], dict[str, str]]] = {}
    for name, section in sections_of(study):
        if section.figures:
            files, figures = jobs.setdefault(name, ({}, {}))
            files |= section_files(study, section)
            figures |= {figure: modules[figure] for figure in section.figures}
    return jobs
