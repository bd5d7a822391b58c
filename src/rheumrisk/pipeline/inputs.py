"""The files behind the paths that a study names."""

from collections.abc import Sequence

from rheumrisk.analyses import all_analyses
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.genotypes.file_sets import existing_files, with_companions
from rheumrisk.study import SIMULATED, Study


def example_files(study: Study) -> dict[str, list[str]]:
    """The files of each analysis's simulated example."""
    return {
        name: [
            str(each)
            for file in analysis.example.files
            for each in with_companions(study.examples / file)
        ]
        for name, analysis in all_analyses().items()
        if analysis.example
    }


def input_files(study: Study, paths: Sequence[str]) -> list[str]:
    """The files behind a study's paths: a PLINK set's or a pattern's are several."""
    found = []
    examples = [
        file for each in all_analyses().values() if each.example for file in each.example.files
    ]
    for path in paths:
        if path.startswith(SIMULATED):
            if (name := path.removeprefix(SIMULATED)) not in examples:
                raise StudyError(f"'{path}' is not an example. {suggestion(name, examples)}")
            found.append(study.locate(path))
        else:
            found += _existing(path)
    return found


def _existing(path: str) -> list[str]:
    if set(path) & set("{}"):
        raise StudyError(f"Snakemake cannot read a path with {{ or }} in it. Rename {path}.")
    sets = map(with_companions, existing_files([path]))
    return [str(each) for files in sets for each in files if each.is_file()]
