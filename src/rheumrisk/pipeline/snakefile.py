"""What the Snakefile needs before any job starts."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rheumrisk.config import Study, parse_study, read_settings
from rheumrisk.config.study import SIMULATED
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.genetics.settings import is_pgs_id

# The files of each simulated example.
EXAMPLE_SETS = {
    "lupus": ["lupus.csv"],
    "case_control": [
        "first.csv",
        "second.csv",
        "people.bed",
        "hla.csv",
        "snp-weights.csv",
        "hla-weights.csv",
    ],
    "clinic": ["patients.csv", "patients.bed", "panel.csv"],
    "families": ["families.csv", "families.bed"],
}
EXAMPLES = [name for names in EXAMPLE_SETS.values() for name in names]


@contextmanager
def refusing_plainly() -> Iterator[None]:
    """End with the error's one line. Snakemake would wrap any exception in a traceback."""
    try:
        yield
    except (StudyError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(2)


def load_study(config: Mapping[str, Any], files: Sequence[Path]) -> Study:
    with refusing_plainly():
        for file in files:
            # Snakemake's reader lets a repeated key through.
            read_settings(file)
        return parse_study(config)


def stages(study: Study) -> list[str]:
    """The rule files that a study needs, in order."""
    data = study.data
    needed = {
        "stan": True,
        "examples": study.uses_examples,
        "scores": study.scores,
        "nhanes": data and data.nhanes,
        "table": data and data.table,
        "cohort": data,
        **dict.fromkeys(("projection", "search", "posterior"), study.compares_models),
        **dict.fromkeys(("interactions", "performance", "model"), study.compares_models),
        "ladder": study.ladder,
        "priors": study.priors,
        "published": study.published,
        "snps": study.snps,
        "gprob": study.gprob,
        "report": True,
    }
    return [name for name, wanted in needed.items() if wanted]


def input_files(study: Study, paths: Sequence[str]) -> list[str]:
    """The files behind a study's paths: a PLINK set's three, and nothing for a PGS ID."""
    found = []
    for path in paths:
        if path.startswith(SIMULATED):
            if (name := path.removeprefix(SIMULATED)) not in EXAMPLES:
                raise StudyError(f"'{path}' is not an example. {suggestion(name, EXAMPLES)}")
            found.append(study.locate(path))
        elif not is_pgs_id(path):
            found += _existing(path)
    return found


def _existing(path: str) -> list[str]:
    if set(path) & set("{}"):
        raise StudyError(f"Snakemake cannot read a path with {{ or }} in it. Rename {path}.")
    for main in filter(Path.is_file, map(Path, (path, f"{path}.pgen", f"{path}.bed"))):
        beside = {".bed": (".bim", ".fam"), ".pgen": (".pvar", ".psam")}.get(main.suffix, ())
        return [str(each) for each in (main, *map(main.with_suffix, beside)) if each.is_file()]
    raise StudyError(f"There is no file {path}. Relative paths start at {Path.cwd()}.")
