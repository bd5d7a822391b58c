"""Variants' places and IDs as 64-bit numbers, so that millions can be looked up in little memory."""

import zlib

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Integers

AUTOSOMES = [str(number) for number in range(1, 23)]
CHROMOSOME_NUMBERS = {name: n for n, name in enumerate(["", *AUTOSOMES, "X", "Y", "MT"])}
_POSITIONS = 2**32
# Such as rs1;rs2. An HLA diplotype may have a semicolon too, but with a space.
_ID_LIST = "[^ ]*;[^ ]*|RS[0-9]+(?:,RS[0-9]+)+"


def place_keys(chrom: pd.Series, pos: pd.Series) -> Integers:
    """The chromosome's number in the high half, and the position in the low. Either is 0 if unknown."""
    codes, names = pd.factorize(chrom)
    contigs = [CHROMOSOME_NUMBERS.get(n, 2**30 + zlib.crc32(n.encode()) % 2**30) for n in names]
    known = pos.where(pos.between(1, _POSITIONS - 1), 0).to_numpy(np.int64)
    return np.array(contigs, np.int64)[codes] * _POSITIONS + known


def chromosome_of(places: Integers) -> Integers:
    return places // _POSITIONS


def position_of(places: Integers) -> Integers:
    return places & (_POSITIONS - 1)


def name_keys(names: pd.Series) -> Integers:
    """A hash of each ID, or 0 for none. Among ten million IDs, two share one once in 300,000 files."""
    hashes = pd.util.hash_array(names.to_numpy(object), categorize=False).view(np.int64)
    return np.where(names.isin(["", "."]), 0, hashes)


def is_id_list(names: pd.Series) -> Booleans:
    return np.asarray(names.str.fullmatch(_ID_LIST), bool)


def every_name_key(keys: Integers, lists: pd.Series) -> tuple[Integers, Integers]:
    """Rows and their keys: those of `keys`, and one for each ID in the `lists`, indexed by row."""
    rows = np.arange(len(keys))
    if len(lists):
        listed = lists.str.split("[;,]").explode()
        rows, keys = np.append(rows, listed.index), np.append(keys, name_keys(listed))
    return rows[keys != 0], keys[keys != 0]


def among(keys: Integers, sorted_keys: Integers) -> Booleans:
    found = np.zeros(len(keys), bool)
    if len(sorted_keys):
        # Looking keys up in order keeps the search within the processor's cache.
        order = np.argsort(keys)
        at = np.searchsorted(sorted_keys, keys[order])
        found[order] = sorted_keys.take(at, mode="clip") == keys[order]
    return found


def sorted_distinct(keys: Integers) -> Integers:
    """Sorts `keys` in place, which spares a copy of them."""
    keys.sort()
    return keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]


def each_in_ranges(starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """For every number from a start up to its end: which range it is in, and the number."""
    lengths = ends - starts
    which = np.repeat(np.arange(len(starts)), lengths)
    return which, np.arange(len(which)) + (ends - lengths.cumsum())[which]


class KeyIndex:
    """The rows that have each key."""

    def __init__(self, keys: Integers, rows: Integers) -> None:
        order = np.argsort(keys)
        self._keys, self._rows = keys[order], rows[order]

    def pairs(self, keys: Integers) -> tuple[Integers, Integers]:
        """A position in `keys`, and a row with that key, for every such pair."""
        order = np.argsort(keys)
        ends = [np.searchsorted(self._keys, keys[order], side) for side in ("left", "right")]
        which, at = each_in_ranges(*ends)
        return order[which], self._rows[at]
