"""Progress as plain log lines, which read as well in a cluster's log as in a terminal."""

import logging
import time

log = logging.getLogger(__name__)


class Progress:
    """Passes on at most one report every few seconds, so that short steps stay silent."""

    def __init__(self, every_seconds: float = 3.0) -> None:
        self._every = every_seconds
        self._last = time.monotonic()

    def report(self, message: str, *values: object) -> None:
        if time.monotonic() - self._last >= self._every:
            self._last = time.monotonic()
            log.info(message, *values)
