"""What the Snakefile needs before any job starts."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rheumrisk.config import Study, parse_study, read_settings
from rheumrisk.errors import StudyError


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
