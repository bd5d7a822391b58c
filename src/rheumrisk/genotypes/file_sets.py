"""The files behind a name of genotypes: a pattern's matches, and the companions of each."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path

from rheumrisk.errors import StudyError

PLINK_ENDINGS = (".pgen", ".bed")
VCF_ENDINGS = (".vcf", ".vcf.gz", ".vcf.bgz", ".bcf", ".gvcf", ".gvcf.gz")
GENOTYPE_ENDINGS = (*PLINK_ENDINGS, *VCF_ENDINGS, ".bgen", ".raw")
COMPANIONS = {
    ".bed": (".bim", ".fam"),
    ".pgen": (".pvar", ".pvar.zst", ".psam"),
    ".bgen": (".sample",),
}
COMPANION_ENDINGS = tuple(ending for endings in COMPANIONS.values() for ending in endings)


def with_companions(path: Path) -> list[Path]:
    """A file, and those that may hold its variants and people."""
    return [path, *map(path.with_suffix, COMPANIONS.get(path.suffix, ()))]


def find_files(name: str) -> list[Path]:
    """The file of that name or PLINK prefix, or else those that fit it as a pattern, chr2 before chr10."""
    names = [f"{name}{ending}" for ending in ("", *PLINK_ENDINGS)]
    for path in filter(Path.is_file, map(Path, names)):
        return [path]
    found = set(filter(Path.is_file, map(Path, glob.glob(name))))  # noqa: PTH207
    found -= {each for path in found for each in with_companions(path)[1:]}
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def existing_files(names: Sequence[str]) -> list[Path]:
    files = []
    for name in names:
        if not (found := find_files(name)):
            raise StudyError(f"There is no file {name}. Relative paths start at {Path.cwd()}.")
        files += found
    return files


def names_genotypes(name: str) -> bool:
    """Whether a name's files can only be genotypes or their companions, by their endings."""
    found = find_files(name) or [Path(name)]
    return all(path.name.lower().endswith(GENOTYPE_ENDINGS + COMPANION_ENDINGS) for path in found)
