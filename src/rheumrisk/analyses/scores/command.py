"""What `rheumrisk score` does."""

import gc
import logging
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import takewhile
from pathlib import Path
from typing import get_args

import pyarrow as pa
from threadpoolctl import threadpool_limits

from rheumrisk.analyses.scores.match_log import writing_log
from rheumrisk.analyses.scores.scoring import score_files
from rheumrisk.analyses.scores.settings import Matching, Sample, WeightField
from rheumrisk.errors import StudyError, check_names
from rheumrisk.genotypes.file_sets import find_files, names_genotypes, with_companions
from rheumrisk.tables.writing import check_outputs, write_result


def given_headers(options: Sequence[str]) -> dict[str, str]:
    """From options such as effect_allele=Allele2."""
    pairs = [option.partition("=")[::2] for option in options]
    if not all(name for _, name in pairs):
        raise StudyError("--header takes FIELD=NAME, such as effect_allele=Allele2.")
    check_names("--header", [field for field, _ in pairs], get_args(WeightField.__value__))
    return dict(pairs)


def write_scores(
    files: Sequence[str],
    extra: str | None,
    fasta: str | None,
    matching: Matching,
    output: Path | None,
    log: Path | None,
    cores: int | None,
) -> None:
    """`files` are the genotypes, known after the first by their endings, and then the weights."""
    genotypes = [files[0], *takewhile(names_genotypes, files[1:])]
    if not (weights := files[len(genotypes) :]):
        raise StudyError(
            f"{files[-1]} holds genotypes. Name a weights file or a PGS ID after them."
        )
    sample = Sample(genotypes=genotypes, extra=extra, fasta=fasta)
    log = log or (output and output.with_suffix(".log.tsv"))
    inputs = [path for name in (*sample.paths, *weights) for path in find_files(name)]
    check_outputs([output, log], [each for path in inputs for each in with_companions(path)])
    pa.set_cpu_count(cores := cores or pa.cpu_count())
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rheumrisk").setLevel(logging.INFO)
    # Spares the collector from walking every imported object, above all at exit.
    gc.freeze()
    with (
        threadpool_limits(1),
        writing_log(log) if log else nullcontext(lambda _: None) as write_log,
    ):
        scored = score_files(sample, weights, matching, cores, write_log)
        write_result(scored.table, output)
    gc.freeze()
    print(*scored.notes, sep="\n", file=sys.stderr)
