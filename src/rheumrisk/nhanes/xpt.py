"""Read a SAS transport file, refusing one that is not whole."""

import gzip
import hashlib
import io
import threading
import zlib
from dataclasses import dataclass

import pandas as pd
import pyreadstat

from rheumrisk.errors import StudyError

SIMULATED_LABEL = "SIMULATED DATA"
_FIRST_HEADER = b"HEADER RECORD*******LIB"
_DATA_HEADER = b"HEADER RECORD*******OBS"
_RECORD_BYTES = 80
# Files are downloaded in threads, and pyreadstat does not promise to be safe in them.
_ONE_READER = threading.Lock()


class BrokenFileError(StudyError):
    """The bytes are not a whole data file."""


@dataclass(frozen=True)
class Transport:
    """A file's uncompressed bytes and its table, with the columns' names in capitals."""

    content: bytes
    table: pd.DataFrame
    simulated: bool
    weights: list[str]
    checksum: str


def read_transport(content: bytes, name: str, columns: list[str]) -> Transport:
    """Read those of `columns` that the file has. `name` says whether it is gzipped."""
    content = uncompressed(content, name)
    try:
        if not content.startswith(_FIRST_HEADER):
            raise BrokenFileError(f"{name} is not a SAS transport file (is it a web page?)")
        with _ONE_READER:
            _, layout = pyreadstat.read_xport(
                io.BytesIO(content), metadataonly=True, encoding="windows-1252"
            )
            table, _ = pyreadstat.read_xport(
                io.BytesIO(content),
                usecols=[column for column in layout.column_names if column.upper() in columns],
                encoding="windows-1252",
                disable_datetime_conversion=True,
            )
    except pyreadstat.ReadstatError as error:
        raise BrokenFileError(f"{name} is damaged: {error}") from None
    if _is_cut_off(content, sum(layout.variable_storage_width.values())):
        raise BrokenFileError(f"{name} is cut off")
    simulated = layout.file_label == SIMULATED_LABEL
    weights = [column for column in layout.column_names if column.upper().startswith("WT")]
    checksum = hashlib.sha256(content).hexdigest()
    return Transport(content, table.rename(columns=str.upper), simulated, weights, checksum)


def uncompressed(content: bytes, name: str) -> bytes:
    try:
        return gzip.decompress(content) if name.lower().endswith(".gz") else content
    except (OSError, EOFError, zlib.error) as error:
        raise BrokenFileError(f"{name} is damaged: {error}") from None


def _is_cut_off(content: bytes, row_bytes: int) -> bool:
    # The format has no row count, and the reader drops a partial row in silence. A whole file
    # fills its last record, with nothing but blanks after the last row.
    data = content[content.find(_DATA_HEADER) + _RECORD_BYTES :]
    if len(content) % _RECORD_BYTES or not data or not row_bytes:
        return True
    return bool(data[len(data) - len(data) % row_bytes :].strip(b" \0"))
