"""The pieces into which a sample's genotypes fall. In a study, each is a job."""

from collections.abc import Sequence
from pathlib import Path

from rheumrisk.genotypes.file_sets import PLINK_ENDINGS, find_files
from rheumrisk.records import Record

# Stands for every chromosome but 1 to 22.
OTHER_CHROMOSOMES = "other"
# One PLINK file of this size is worth reading its list of variants once for each chromosome.
LARGE_BYTES = 8 * 2**30


class Source(Record):
    """A genotype file, or one chromosome of it."""

    path: str
    chromosome: str | None = None


def find_sources(names: Sequence[str]) -> list[Source]:
    """A name with no file, such as that of an example still to be written, stands as it is."""
    paths = [path for name in names for path in find_files(name) or [Path(name)]]
    first = paths[0]
    is_one_plink_file = len(paths) == 1 and first.suffix in PLINK_ENDINGS and first.is_file()
    if is_one_plink_file and first.stat().st_size >= LARGE_BYTES:
        chromosomes = [*map(str, range(1, 23)), OTHER_CHROMOSOMES]
        return [Source(path=str(first), chromosome=each) for each in chromosomes]
    return [Source(path=str(path)) for path in paths]
