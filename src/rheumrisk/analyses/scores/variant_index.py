"""The variants of one genotype file that share an ID or a place with some weight."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from rheumrisk.analyses.scores.sources import OTHER_CHROMOSOMES
from rheumrisk.arrays import Integers
from rheumrisk.genotypes.keys import (
    AUTOSOMES,
    KeyIndex,
    among,
    every_name_key,
    is_id_list,
    name_keys,
    place_keys,
    position_of,
)
from rheumrisk.genotypes.variants import UNKNOWN_ALLELE, Genotypes

_TYPES = {
    "record": "u4",
    "place": "i8",
    "coding": "i1",
    "alleles": "i4",
    "name_key": "i8",
    "named": "i4",
}


@dataclass
class Coverage:
    """What a genotype file has, to explain why weights were not found in it."""

    variants: int = 0
    chromosomes: list[str] = field(default_factory=list)
    has_positions: bool = False
    has_reference_blocks: bool = False
    lists_only_variants: bool = False


class VariantIndex:
    """Arrays with an item a variant, in the file's order. `alleles` are positions in `allele_lists`."""

    def __init__(
        self, genotypes: Genotypes, names: Integers, places: Integers, chromosome: str | None = None
    ) -> None:
        """`names` and `places` are the sorted keys that are wanted."""
        self.coverage = Coverage()
        # These grow in place, where a list of parts would need twice the memory to be joined.
        columns = {name: bytearray() for name in _TYPES}
        ids, lists, count = [], dict[str, int](), 0
        for table in _with_whole_sites(genotypes.variants(places)):
            if chromosome == OTHER_CHROMOSOMES:
                table = table[~table.chrom.isin(AUTOSOMES)].reset_index(drop=True)
            elif chromosome:
                table = table[table.chrom == chromosome].reset_index(drop=True)
            self._count(table)
            place = place_keys(table.chrom, table.pos)
            rows, keys = _wanted_ids(table.id, names)
            # The other records of a multi-allelic site need not bear its ID.
            named_places = np.sort(place[rows][position_of(place[rows]) > 0])
            is_kept = among(place, places) | among(place, named_places)
            is_kept[rows] = True
            kept = table[is_kept]
            codes, distinct = pd.factorize(kept.alleles)
            known = [lists.setdefault(each, len(lists)) for each in distinct.str.upper().tolist()]
            found = {
                "record": kept.record,
                "place": place[is_kept],
                "coding": kept.coding,
                "alleles": np.array(known, int)[codes],
                "name_key": keys,
                "named": count + is_kept.cumsum()[rows] - 1,
            }
            for name, kind in _TYPES.items():
                columns[name] += np.asarray(found[name], kind).tobytes()
            ids.append(pa.array(kept.id, pa.large_string()))
            count += len(kept)
        self.coverage.has_reference_blocks = genotypes.has_reference_blocks
        self.coverage.lists_only_variants = genotypes.lists_only_variants
        self._ids = pa.chunked_array(ids, pa.large_string()).combine_chunks()
        del ids
        pa.default_memory_pool().release_unused()
        self.record, self.place, self.coding, self.alleles, *named = (
            np.frombuffer(columns.pop(name), kind) for name, kind in _TYPES.items()
        )
        self.by_name = KeyIndex(*named)
        del named
        placed = np.flatnonzero(position_of(self.place) > 0).astype(np.int32)
        self.by_place = KeyIndex(self.place[placed], placed)
        self.allele_lists = [each.replace(".", UNKNOWN_ALLELE) for each in lists]

    def ids(self, variants: Integers) -> pd.Series:
        return self._ids.take(variants).to_pandas()

    def _count(self, table: pd.DataFrame) -> None:
        seen = self.coverage
        seen.variants += len(table)
        seen.chromosomes = list(dict.fromkeys([*seen.chromosomes, *table.chrom.unique()]))
        seen.has_positions |= bool((table.pos > 0).any())


def _wanted_ids(ids: pd.Series, names: Integers) -> tuple[Integers, Integers]:
    """The rows that have one of the names, and its key."""
    ids = ids.str.upper() if len(names) else ids[:0]
    rows, keys = every_name_key(name_keys(ids), ids[is_id_list(ids)])
    wanted = among(keys, names)
    return rows[wanted], keys[wanted]


def _with_whole_sites(tables: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The same rows, cut only between positions."""
    earlier = None
    for table in tables:
        if earlier is not None:
            continues = (table.pos == earlier.pos.iloc[-1]).cummin()
            yield pd.concat([earlier, table[continues]], ignore_index=True)
            table = table[~continues]
        earlier = table.reset_index(drop=True) if len(table) else None
    if earlier is not None:
        yield earlier
