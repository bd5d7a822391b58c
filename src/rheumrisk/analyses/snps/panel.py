"""A cohort's genotypes, after quality control."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.analyses.snps.settings import Snps
from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.file_sets import existing_files
from rheumrisk.genotypes.formats import open_genotypes, positions_among

MOST_GENOTYPES = 2 * 10**8
FEWEST_OF_A_CLASS = 20
_GENOTYPES_AT_ONCE = 2**22


@dataclass(frozen=True)
class Panel:
    """The cohort's genotyped people, and their minor-allele copies at the SNPs that passed, a row a SNP."""

    people: pd.DataFrame
    snps: pd.DataFrame
    copies: Floats

    @property
    def case(self) -> Booleans:
        return self.people.case.to_numpy(dtype=bool)

    @property
    def families(self) -> Integers:
        return pd.factorize(self.people.get("cluster", self.people.id))[0]

    def subset(self, people: Booleans) -> Self:
        return replace(self, people=self.people[people], copies=self.copies[:, people])


def has_both_classes(case: Booleans) -> bool:
    """Whether there are enough cases, and enough controls, to compare."""
    return bool(min(case.sum(), (~case).sum()) >= FEWEST_OF_A_CLASS)


def _read_copies(cohort: pd.DataFrame, settings: Snps) -> tuple[pd.DataFrame, pd.DataFrame, Floats]:
    """The genotyped people, the variants of every file, and their copies of ALT with a row a variant."""
    paths = existing_files(settings.genotypes)
    files = [open_genotypes(path) for path in paths]
    position = pd.Index(files[0].people.id).get_indexer(cohort.id)
    people = cohort[position >= 0]
    if not has_both_classes(people.case.to_numpy(bool)):
        raise StudyError(
            f"snps: {len(people):,} of the cohort's {len(cohort):,} IDs are among the genotypes, with "
            f"{people.case.sum()} cases. It needs {FEWEST_OF_A_CLASS} cases and as many controls."
        )
    parts, count = [], 0
    for number, genotypes in enumerate(files):
        for part in genotypes.variants():
            parts.append(part.assign(file=number))
            if (count := count + len(part)) * len(people) > MOST_GENOTYPES:
                raise StudyError(
                    f"snps: {count:,} or more variants in {len(people):,} people pass the limit of "
                    f"{MOST_GENOTYPES:,} genotypes."
                )
    variants = pd.concat(parts, ignore_index=True)
    described = ["id", "chrom", "pos", "alleles"]
    distinct = variants.drop_duplicates([*described, "file"])
    if len(again := distinct[distinct.duplicated(described)]):
        raise StudyError(
            f"snps: {paths[again.file.iloc[0]].name} repeats variants of an earlier file, such as "
            f"'{again.id.iloc[0]}'. Each file must hold different variants of the same people."
        )
    copies = np.empty((len(variants), len(people)), np.float32)
    for number, (path, genotypes) in enumerate(zip(paths, files, strict=True)):
        columns = positions_among(genotypes, path, files[0].people, paths[0])[
            position[position >= 0]
        ]
        rows = np.flatnonzero(variants.file == number)
        blocks = 1 + len(rows) * len(genotypes.people) // _GENOTYPES_AT_ONCE
        for block in np.array_split(rows, min(blocks, len(rows))):
            read = genotypes.read(variants.record.to_numpy()[block], np.ones_like(block))[
                :, columns
            ]
            copies[block] = np.where((read < 0) | (columns < 0), np.nan, read)
    return people, variants[described], copies


def load_panel(cohort: pd.DataFrame, settings: Snps) -> tuple[Panel, pd.DataFrame]:
    """The panel, and every variant with its fate in quality control, which never looks at the outcome."""
    people, variants, copies = _read_copies(cohort, settings)
    missing = np.isnan(copies).mean(axis=1)
    frequency = np.nansum(copies, axis=1) / (2 * len(people) * (1 - missing)).clip(1)
    copies[frequency > 0.5] = 2 - copies[frequency > 0.5]
    alleles = zip(variants.alleles.str.split(","), frequency, strict=True)
    minor = [names[-1] if len(names) == 1 else names[int(share <= 0.5)] for names, share in alleles]
    variants = variants.assign(
        minor=minor, frequency=np.minimum(frequency, 1 - frequency), missing=missing
    )
    failures = {
        "Y or mitochondrial": variants.chrom.isin(["Y", "MT"]),
        "too many missing": missing >= max(settings.max_missing, 1e-9),
        "too rare": variants.frequency < max(settings.min_frequency, 1e-9),
    }
    variants["fate"] = np.select(list(failures.values()), list(failures), "kept")
    if not (kept := (variants.fate == "kept").to_numpy()).any():
        raise StudyError(
            "snps: no variant passes quality control. See max_missing and min_frequency."
        )
    return Panel(
        people, variants[kept].drop(columns="fate").reset_index(drop=True), copies[kept]
    ), variants
