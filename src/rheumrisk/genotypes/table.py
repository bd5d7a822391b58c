"""Genotypes as a plain table: a row a person, and a column of counts or letter pairs a variant."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes import letters
from rheumrisk.genotypes.people import SEXES, people_table
from rheumrisk.genotypes.variants import (
    COUNTED,
    MISSING_CALL,
    UNKNOWN_ALLELE,
    Coding,
    Genotypes,
    plain_chromosome,
)
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.rows import read_ids
from rheumrisk.tables.table import Table
from rheumrisk.tables.words import MISSING

ID_HEADERS = ["id", "IID", "#IID", "sample", "patient"]
NOT_VARIANTS = ["sex", "FID", "PAT", "MAT", "PHENOTYPE"]
_NO_CALL = MISSING | {"00", "--", "nn", "..", "-9"}
_BY_POSITION = re.compile(r"(\w+):(\d+):([ACGT]+):([ACGT]+)", re.IGNORECASE)
# As PLINK exports it: the ID, the allele that is counted, and perhaps the other.
_WITH_ALLELE = re.compile(r"(.+)_([ACGT]+)(?:\(/([ACGT]+|[.0])\))?", re.IGNORECASE)
_RS_ID = r"(?i)rs\d+(;\S+)?"
_CELLS_AT_ONCE = 2**22


def read_sexes(table: Table, from_plink: bool = False) -> pd.Series | str:
    if (header := table.find("sex")) is None:
        return ""
    cells = Cells(table, header, ["0"])
    sex = cells.words.str.lower().map(SEXES)
    # With 0 and 1 alone, nothing says which is which. In PLINK's files 0 is unknown.
    zero_is_unknown = from_plink or cells.among(["2"]).any()
    if (
        unclear := (sex.isna() & ~cells.absent) | (cells.among(["0"]) & (not zero_is_unknown))
    ).any():
        raise table.fault(
            header, cells.spread(unclear), "is not male or female (or PLINK's 1 or 2)."
        )
    return cells.spread(sex.fillna(""))


class GenotypeTable(Genotypes):
    def __init__(self, table: Table) -> None:
        self._table = table
        _refuse_a_row_a_variant(table)
        id_header = next(filter(None, map(table.find, ID_HEADERS)), table.cells.columns[0])
        ids, family = read_ids(table, id_header), table.find("FID")
        families = read_ids(table, family) if family and ids.duplicated().any() else None
        others = [id_header, "", *map(table.find, NOT_VARIANTS)]
        self._from_plink = all(others[2:])
        self.people = people_table(ids, families, read_sexes(table, self._from_plink))
        self._columns = [(name, cells) for name, cells in table.cells.items() if name not in others]
        self._is_repeated = pd.Index([name for name, _ in self._columns]).duplicated(keep=False)
        self._bases = np.zeros(len(self._columns), np.uint8)

    def variants(self, places: Integers | None = None) -> Iterator[pd.DataFrame]:
        if not self._columns:
            raise StudyError(f"{self._table.name} has no column of genotypes beside its IDs.")
        step = max(1, _CELLS_AT_ONCE // len(self.people))
        for start in range(0, len(self._columns), step):
            cells, codes = self._stacked(np.arange(start, min(start + step, len(self._columns))))
            seen = letters.bases_seen(letters.copies_of_bases(cells.written))
            self._bases[start : start + step] = np.bitwise_or.reduce(seen[codes], axis=1)
        rows = pd.DataFrame(
            (_from_header(header, self._from_plink) for header, _ in self._columns),
            columns=["id", "chrom", "pos", "alleles", "coding"],
        )
        yield rows.assign(
            record=rows.index,
            chrom=plain_chromosome(rows.chrom),
            alleles=rows.alleles.mask(self._bases > 0, letters.ALLELES[self._bases]),
            coding=rows.coding.mask(self._bases > 0, Coding.LETTERS),
        )

    def read(self, records: Integers, alleles: Integers) -> Floats:
        for record in records[self._is_repeated[records]]:
            # This refuses a header that two columns share.
            self._table.find(self._columns[record][0])
        cells, codes = self._stacked(records)
        counts = cells.numbers.where(cells.numbers.between(0, 2)).to_numpy()
        # A column for each way to read a value: as a count of either allele, or as letters.
        readings = np.column_stack([2 - counts, counts, letters.copies_of_bases(cells.written)])
        bases = self._bases[records]
        reading = np.where(bases, 2 + letters.BASE_OF_ALLELE[bases, alleles], alleles)
        no_call = (
            letters.without_separators(cells.written).str.lower().isin(_NO_CALL) | cells.absent
        )
        readings[np.isnan(readings) & no_call.to_numpy()[:, None]] = MISSING_CALL
        copies = readings.astype(np.float32)[codes, reading[:, None]]
        for row in np.flatnonzero(np.isnan(copies).any(axis=1)):
            raise self._table.fault(
                self._columns[records[row]][0],
                pd.Series(np.isnan(copies[row]), self._table.cells.index),
                "is not a count from 0 to 2, or a pair of letters.",
            )
        return copies

    def _stacked(self, records: Integers) -> tuple[Cells, Integers]:
        """The distinct values of many columns, and which each person has, with a row a column."""
        columns = []
        for header, column in map(self._columns.__getitem__, records):
            if header in self._table.value_labels:
                cells = Cells(self._table, header)
                column = column.mask(cells.spread(cells.absent))
            columns.append(column)
        codes, values = pd.factorize(pd.concat(columns, ignore_index=True), use_na_sentinel=False)
        distinct = replace(self._table, cells=pd.DataFrame({"genotypes": values}), value_labels={})
        return Cells(distinct, "genotypes"), codes.reshape(len(records), -1)


def _refuse_a_row_a_variant(table: Table) -> None:
    for _, column in table.cells.iloc[:100, :3].items():
        if column.astype(str).str.fullmatch(_RS_ID).mean() > 0.5:
            raise StudyError(
                f"{table.name} has a row for each variant, as weights do. A table of genotypes needs "
                "a row for each person and a column for each variant, and comes before the weights."
            )


def _from_header(header: str, from_plink: bool) -> tuple[str, str, float, str, Coding]:
    if found := _BY_POSITION.fullmatch(header):
        return header, found[1], float(found[2]), f"{found[3]},{found[4]}", Coding.NAMED_COUNT
    if found := _WITH_ALLELE.fullmatch(header):
        name, counted, other = found[1], found[2].upper(), found[3]
        if place := _BY_POSITION.fullmatch(name):
            rest = {place[3].upper(), place[4].upper()} - {counted}
            other = rest.pop() if len(rest) == 1 else other
        # Elsewhere, a name such as HLA-B_67_C ends in an amino acid.
        if place or other or re.fullmatch(_RS_ID, name) or (from_plink and "HLA" not in name):
            chrom, pos = (place[1], float(place[2])) if place else ("", np.nan)
            return name, chrom, pos, f"{other or UNKNOWN_ALLELE},{counted}", Coding.ALLELES
    return header, "", np.nan, COUNTED, Coding.NAMED_COUNT
