"""Compiled loops over calls that are packed as two-bit codes, the first person in the lowest bits.

A row of 64-bit words holds one variant, and is padded with code 0. The loops use only integer
arithmetic and look-ups, which the compiler fits to whatever processor it finds.
"""

import numpy as np
from numba import njit

from rheumrisk.arrays import Floats, Integers

PEOPLE_PER_WORD = 32
# Four variants make a byte for each person. So many such bytes are looked up before a sum is stored.
_GROUPS = 8
# Words of people taken at once. With the tables, their bytes fit the first-level cache.
_TILE = 40
_LOW_BITS = np.uint64(0x5555_5555_5555_5555)
_PAIRS = np.uint64(0x3333_3333_3333_3333)
_NIBBLES = np.uint64(0x0F0F_0F0F_0F0F_0F0F)
_BYTES = np.uint64(0x0101_0101_0101_0101)
_ONE, _TWO, _FOUR, _TOP_BYTE = np.uint64(1), np.uint64(2), np.uint64(4), np.uint64(56)

_compiled = njit(cache=True, nogil=True)


def pack_calls(calls: Integers) -> Integers:
    """From int8 calls, whose codes are their two lowest bits. Those of a missing call are 3."""
    packed = np.empty(calls.size // 4, np.uint8)
    _pack(calls.reshape(-1).view(np.uint32), packed)
    return packed.view(np.uint64).reshape(len(calls), -1)


def count_codes(words: Integers, people: int) -> Integers:
    """How many people have each code, with a row a variant."""
    counts = np.zeros((len(words), 4), np.int64)
    _count(words, counts)
    counts[:, 0] = people - counts.sum(axis=1)
    return counts


class PackedSums:
    """Several running sums for each person."""

    def __init__(self, sums: int, people: int) -> None:
        self._people = people
        # By the person's place in a byte, and then by byte.
        self._totals = np.zeros((sums, 4, 8 * -(-people // PEOPLE_PER_WORD)))

    def add(self, words: Integers, values: Floats) -> None:
        """`values[sum, variant, code]` is what a person with that code gains."""
        tables = np.empty((len(values), _GROUPS * 256))
        indices = np.empty((_GROUPS, 4, _TILE), np.uint64)
        padded = np.zeros((len(values), len(words) + -len(words) % (4 * _GROUPS), 4))
        padded[:, : len(words)] = values
        is_used = padded.reshape(len(values), -1, 16 * _GROUPS).any(axis=2)
        _add(words, padded, is_used, tables, indices, indices.view(np.uint8), self._totals)

    @property
    def totals(self) -> Floats:
        return self._totals.transpose(0, 2, 1).reshape(len(self._totals), -1)[:, : self._people]


@_compiled
def _pack(fours: Integers, packed: Integers) -> None:
    for at in range(len(fours)):
        # The product gathers the four bytes' codes in its top byte.
        gathered = np.uint32((fours[at] & np.uint32(0x0303_0303)) * np.uint32(0x0104_1040))
        packed[at] = gathered >> np.uint32(24)


@njit(inline="always")
def _set_bits(low_bits: np.uint64) -> np.uint64:
    """The number of bits set in a word that has them only at even places."""
    by_nibble = (low_bits & _PAIRS) + ((low_bits >> _TWO) & _PAIRS)
    return (((by_nibble + (by_nibble >> _FOUR)) & _NIBBLES) * _BYTES) >> _TOP_BYTE


@_compiled
def _count(words: Integers, counts: Integers) -> None:
    for variant in range(len(words)):
        row = words[variant]
        lows = highs = both = np.uint64(0)
        for at in range(len(row)):
            low, high = row[at] & _LOW_BITS, (row[at] >> _ONE) & _LOW_BITS
            lows += _set_bits(low)
            highs += _set_bits(high)
            both += _set_bits(low & high)
        counts[variant, 1], counts[variant, 2], counts[variant, 3] = lows - both, highs - both, both


@_compiled
def _fill_table(values: Floats, first: int, table: Floats) -> None:
    """For each group of four variants, the sum for each of the 256 ways to combine their codes."""
    for group in range(_GROUPS):
        at, variant = 256 * group, first + 4 * group
        for low in range(16):
            table[at + low] = values[variant, low & 3] + values[variant + 1, low >> 2]
        for high in range(15, -1, -1):
            added = values[variant + 2, high & 3] + values[variant + 3, high >> 2]
            for low in range(16):
                table[at + 16 * high + low] = table[at + low] + added


@_compiled
def _transpose(words: Integers, first: int, start: int, end: int, indices: Integers) -> None:
    """Turn bytes of one variant in four people into bytes of four variants in one person."""
    last = len(words) - 1
    # Rows past the last have values of zero, so any codes will do for them.
    a, b = words[min(first, last), start:end], words[min(first + 1, last), start:end]
    c, d = words[min(first + 2, last), start:end], words[min(first + 3, last), start:end]
    one, two, three, four = indices[0], indices[1], indices[2], indices[3]
    for at in range(end - start):
        even_ab = (a[at] & _PAIRS) | ((b[at] & _PAIRS) << _TWO)
        even_cd = (c[at] & _PAIRS) | ((d[at] & _PAIRS) << _TWO)
        odd_ab = ((a[at] >> _TWO) & _PAIRS) | (b[at] & ~_PAIRS)
        odd_cd = ((c[at] >> _TWO) & _PAIRS) | (d[at] & ~_PAIRS)
        one[at] = (even_ab & _NIBBLES) | ((even_cd & _NIBBLES) << _FOUR)
        two[at] = (odd_ab & _NIBBLES) | ((odd_cd & _NIBBLES) << _FOUR)
        three[at] = ((even_ab >> _FOUR) & _NIBBLES) | (even_cd & ~_NIBBLES)
        four[at] = ((odd_ab >> _FOUR) & _NIBBLES) | (odd_cd & ~_NIBBLES)


@_compiled
def _add(
    words: Integers,
    values: Floats,
    is_used: Integers,
    tables: Floats,
    indices: Integers,
    index_bytes: Integers,
    totals: Floats,
) -> None:
    for batch in range(is_used.shape[1]):
        first = 4 * _GROUPS * batch
        for number in range(len(values)):
            if is_used[number, batch]:
                _fill_table(values[number], first, tables[number])
        for start in range(0, words.shape[1], _TILE):
            end = min(start + _TILE, words.shape[1])
            for group in range(_GROUPS):
                _transpose(words, first + 4 * group, start, end, indices[group])
            for number in range(len(values)):
                if not is_used[number, batch]:
                    continue
                table = tables[number]
                for place in range(4):
                    sums = totals[number, place, 8 * start : 8 * end]
                    for at in range(len(sums)):
                        total = sums[at]
                        for group in range(_GROUPS):
                            total += table[np.uint64(256 * group) + index_bytes[group, place, at]]
                        sums[at] = total
