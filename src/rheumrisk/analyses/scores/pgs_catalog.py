"""Scoring files from the PGS Catalog, through the user's cache."""

import gzip
import io
import zlib
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from rheumrisk.addresses import source_key, without_password
from rheumrisk.analyses.scores.settings import Matching
from rheumrisk.download import NotFoundError, UnreachableError, download
from rheumrisk.errors import StudyError
from rheumrisk.files import write_atomically


class _NotAScoreError(StudyError):
    pass


def downloaded_score(pgs_id: str, matching: Matching) -> Path:
    name = f"{pgs_id}_hmPOS_{matching.build}.txt.gz"
    path = platformdirs.user_cache_path("rheumrisk") / "pgs" / source_key(matching.catalog) / name

    def checked(content: bytes) -> bytes:
        try:
            with gzip.open(io.BytesIO(content)) as stream:
                top = stream.read(2**14)
                # Going to the end checks the file without holding its text.
                stream.seek(0, io.SEEK_END)
        except (OSError, EOFError, zlib.error):
            raise _NotAScoreError("what came is not a whole gzip file") from None
        if f"#pgs_id={pgs_id}".encode() not in top:
            raise _NotAScoreError("what came is another file")
        return content

    if not path.exists():
        url = f"{matching.catalog.rstrip('/')}/{pgs_id}/ScoringFiles/Harmonized/{name}"
        try:
            write_atomically(path, download(url, checked, retry_on=_NotAScoreError))
        except (NotFoundError, UnreachableError, _NotAScoreError) as error:
            raise StudyError(
                f"Could not download {pgs_id} from {without_password(matching.catalog)}: {error}. "
                "Try again, or give the path of its scoring file."
            ) from None
    return path


def with_downloads(source: str, downloads: Sequence[Path]) -> str:
    """A PGS ID's file among a study's `downloads`. Any other source stays as it is."""
    return next(
        (str(path) for path in downloads if path.name == f"{source.upper()}.txt.gz"), source
    )
