"""The weights of several scores, kept on disk so that only one part is in memory at a time."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.analyses.scores.part_files import PartFile, writing_parts
from rheumrisk.analyses.scores.weights import BY_COPIES, Weights
from rheumrisk.arrays import Integers
from rheumrisk.genotypes.keys import every_name_key, is_id_list, position_of, sorted_distinct

_NUMBERS = dict.fromkeys(["pos", "frequency", *BY_COPIES], float)
_TEXT = dict.fromkeys(["id", "chrom", "effect", "other"], str)


@dataclass(frozen=True)
class StoredScore:
    """`parts` are the numbers of its parts in the store, and `size` is its absolute weight."""

    name: str
    build: str
    parts: range
    size: float


class WeightStore:
    """A part has the columns of `Weights.table`, and `size`, `name_key`, `place` and `unplaced`."""

    def __init__(self, path: Path) -> None:
        self.file = PartFile(path)
        self.scores = [
            StoredScore(name, build, range(first, end), size)
            for name, build, first, end, size in json.loads(self.file.note)
        ]

    def keys(self, part: int) -> tuple[Integers, Integers, Integers]:
        """The rows that have an ID, the keys of those IDs, and every row's place."""
        table = self.file.read(part, ["name_key", "place", "is_id_list"])
        lists = pd.Series([], dtype=str)
        if table.is_id_list.any():
            lists = self.file.read(part, ["id"]).id[table.is_id_list].str.upper()
        return *every_name_key(table.name_key.to_numpy(), lists), table.place.to_numpy()

    @cached_property
    def wanted(self) -> tuple[Integers, Integers]:
        """The keys of every ID, and of every place, sorted."""
        names: Integers = np.zeros(0, np.int64)
        places = names
        for score in self.scores:
            keys = [self.keys(part)[1:] for part in score.parts]
            names = sorted_distinct(np.concatenate([names, *(each[0] for each in keys)]))
            places = sorted_distinct(np.concatenate([places, *(each[1] for each in keys)]))
        return names, places[position_of(places) > 0]

    def parts(self) -> Iterator[tuple[int, int, pd.DataFrame]]:
        """Each part with its score's number and its own."""
        for number, score in enumerate(self.scores):
            for part in score.parts:
                yield number, part, self.file.read(part)


def store_weights(scores: Iterable[Iterable[Weights]], path: Path) -> WeightStore:
    """Each score comes as its parts. Scores that share a name are numbered."""
    names, rest = ["id"], []
    with writing_parts(path) as file:
        for parts in scores:
            first, size = file.count, 0.0
            for weights in parts:
                derived = {
                    "size": weights.sizes,
                    "name_key": weights.name_keys,
                    "place": weights.places,
                    "is_id_list": is_id_list(weights.names),
                    "unplaced": weights.unplaced,
                }
                table = weights.table[[*_TEXT, *_NUMBERS]].astype(_TEXT | _NUMBERS)
                file.write(table.assign(**derived))
                size += float(weights.sizes.sum())
            names.append(weights.name)
            rest.append([weights.build, first, file.count, size])
        distinct = [
            name if names.count(name) == 1 else f"{name}_{n}" for n, name in enumerate(names)
        ]
        file.note = json.dumps(
            [[name, *each] for name, each in zip(distinct[1:], rest, strict=True)]
        )
    return WeightStore(path)
