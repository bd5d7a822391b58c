"""Office files with no time in them, so that the same results give the same bytes."""

from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

# The earliest that a zip file can hold, and what `ZipInfo` gives its members.
NO_DATE = datetime(1980, 1, 1)


def save_undated(word_file: Any, path: Path) -> None:
    """python-docx would stamp each part of the file with the time."""
    word_file.core_properties.created = word_file.core_properties.modified = NO_DATE
    word_file.save(stamped := BytesIO())
    with ZipFile(stamped) as source, ZipFile(path, "w") as target:
        for part in source.infolist():
            target.writestr(ZipInfo(part.filename), source.read(part), part.compress_type, 1)
