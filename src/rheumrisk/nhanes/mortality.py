"""Read NCHS's public-use linked mortality files, which are text in fixed columns."""

import hashlib
import re

import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.nhanes.recode import ID
from rheumrisk.nhanes.xpt import SIMULATED_LABEL, BrokenFileError, Transport, uncompressed

# The survey's columns. No variable's name has a space in it.
LINKAGE, DIED, CAUSE, MONTHS = "death linkage", "death status", "death cause", "death months"
ELIGIBLE = 1
# Each field's place in a line. The months are those from the examination.
FIELDS = {ID: (0, 6), LINKAGE: (14, 15), DIED: (15, 16), CAUSE: (16, 19), MONTHS: (45, 48)}
LINE_LENGTH = 48
# Columns that only another survey's files use.
_LABEL_STARTS = 21
_LINE = re.compile(r"[ \d]{6} {8}(1[01]|[23]\.)[ .\d]{5}.{21}[ .\d]{4,6}\s*")


def read_mortality(content: bytes, name: str) -> Transport:
    """A row for each person of a cycle. A blank or a dot is a missing value."""
    content = uncompressed(content, name)
    lines = content.decode("latin-1").rstrip("\r\n\x1a").splitlines()
    for number, line in enumerate(lines or [""], start=1):
        if not _LINE.fullmatch(line):
            raise BrokenFileError(
                f"{name}, line {number} is not as in a linked mortality file (is the file cut off, "
                "or a web page?)"
            )
    text = pd.Series(lines)
    table = pd.DataFrame(
        {
            field: pd.to_numeric(text.str[start:stop].str.strip(), errors="coerce").astype(float)
            for field, (start, stop) in FIELDS.items()
        }
    )
    simulated = SIMULATED_LABEL in lines[0]
    return Transport(content, table, simulated, [], hashlib.sha256(content).hexdigest())


def mortality_by_person(file: Transport, name: str) -> pd.DataFrame:
    table = file.table.set_index(ID)
    if table.index.hasnans or table.index.has_duplicates:
        raise StudyError(f"{name} does not have exactly one row for each {ID}.")
    return table.set_axis(table.index.astype(int))


def require_same_people(linked: pd.DataFrame, everyone: pd.Index, name: str) -> None:
    """The file lists the whole cycle, so that nobody can be taken for alive by being left out."""
    if len(lacking := everyone.difference(linked.index)):
        raise StudyError(
            f"{name} lacks {len(lacking):,} of its cycle's {len(everyone):,} people, such as {ID} "
            f"{lacking[0]}. It is cut off, or is another cycle's. Get the file again."
        )


def simulated_mortality_file(people: pd.DataFrame) -> bytes:
    """The inverse of `read_mortality`, with the label by which the workflow knows simulated files."""
    lines = []
    for person in people.to_dict("records"):
        line = list(f"{'.' * _LABEL_STARTS}{SIMULATED_LABEL}".ljust(LINE_LENGTH))
        line[:14] = " " * 14
        for field, (start, stop) in FIELDS.items():
            value = "." if pd.isna(person[field]) else f"{person[field]:.0f}"
            line[start:stop] = value.ljust(stop - start)
        lines.append("".join(line) + "\r\n")
    return "".join(lines).encode()
