"""The record that a scan's download job leaves beside its files. It imports no numerical library."""

from pathlib import Path

from rheumrisk.records import Record

RECORD_FILE = "downloads.json"


class Downloads(Record):
    """`problems` has the files that the last attempt could not get.

    `failed_runs` is also a setting of the job. A failure raises it, so the next run finds the job
    out of date and tries again.
    """

    failed_runs: int = 0
    problems: dict[str, str] = {}


def downloads_in(folder: str) -> Downloads:
    path = Path(folder, RECORD_FILE)
    return Downloads.model_validate_json(path.read_bytes()) if path.is_file() else Downloads()
