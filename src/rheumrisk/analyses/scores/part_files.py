"""A long table on disk, as numbered parts in Arrow's format, with a note about the whole."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa


class PartFile:
    def __init__(self, path: Path) -> None:
        self._path = str(path)
        with pa.OSFile(self._path) as source:
            file = pa.ipc.open_file(source)
            self._names = file.schema.names
            last = file.get_batch_with_custom_metadata(file.num_record_batches - 1)
            self.note: str = last.custom_metadata[b"note"].decode()

    def read(self, part: int, columns: Sequence[str] = ()) -> pd.DataFrame:
        """All of a part's columns, unless some are named."""
        options = pa.ipc.IpcReadOptions(included_fields=list(map(self._names.index, columns)))
        with pa.OSFile(self._path) as source:
            return pa.ipc.open_file(source, options=options).get_batch(part).to_pandas()


class PartWriter:
    def __init__(self, sink: pa.NativeFile) -> None:
        self._sink, self.count, self.note = sink, 0, ""

    def write(self, table: pd.DataFrame) -> None:
        """Every part has the same columns and types."""
        arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
        batch = pa.record_batch([each.combine_chunks() for each in arrow.columns], list(table))
        if not self.count:
            self._empty = batch.slice(0, 0)
            options = pa.ipc.IpcWriteOptions(compression="lz4")
            self._file = pa.ipc.new_file(self._sink, batch.schema, options=options)
        self._file.write_batch(batch)
        self.count += 1

    def finish(self) -> None:
        self._file.write_batch(self._empty, custom_metadata={"note": self.note})
        self._file.close()


@contextmanager
def writing_parts(path: Path) -> Iterator[PartWriter]:
    with pa.OSFile(str(path), "wb") as sink:
        writer = PartWriter(sink)
        yield writer
        writer.finish()
