"""Who is at risk at each time of an event, and the sums over those people that Cox's model needs.

Every sum is a running total over the event times, so its cost is linear in the people.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csc_array

from rheumrisk.arrays import Booleans, Floats, Integers


@dataclass(frozen=True)
class RiskSets:
    """A row is at risk at `times[start:stop]`, the distinct times of events.

    `events` are the rows with an event, in order of time. `start` is None without delayed entry.
    """

    times: Floats
    start: Integers | None
    stop: Integers
    happened: Booleans
    events: Integers

    @classmethod
    def of(cls, time: Floats, happened: Booleans, entry: Floats) -> Self:
        """People are at risk after `entry` and up to `time`. An entry of zero includes time zero."""
        rows = np.flatnonzero(happened)
        events = rows[np.argsort(time[rows], kind="stable")]
        times = np.unique(time[events])
        stop, start = np.searchsorted(times, time, side="right"), None
        if entry.any():
            start = np.where(entry > 0, np.searchsorted(times, entry, side="right"), 0)
            start = np.minimum(start, stop - happened)
        return cls(times, start, stop, happened, events)

    @cached_property
    def time_of_event(self) -> Integers:
        """For each of `events`, its position in `times`."""
        return self.stop[self.events] - 1

    def by_time(self, values: Floats) -> Floats:
        """The totals at each time, of a value for each of `events`."""
        return np.bincount(self.time_of_event, values, len(self.times))

    def totals(self, weight: Floats, x: Floats | None = None) -> tuple[Floats, Floats]:
        """At each time, the weighted total of `x` among those at risk and among those with the event.

        Without `x`, the totals of the weights.
        """
        size = len(self.times) + 1
        leaving = _grouped(self._exit, 2 * size, weight, x)
        with_event = leaving[1::2]
        net = leaving[::2] + with_event
        if self.start is not None:
            net -= _grouped(self.start, size, weight, x)
        return np.cumsum(net[:0:-1], axis=0)[::-1], with_event[1:]

    def while_at_risk(self, values: Floats) -> Floats:
        """Each row's total, over the times at which it is at risk, of a value for each time."""
        running = np.zeros((len(values) + 1, *values.shape[1:]))
        np.cumsum(values, axis=0, out=running[1:])
        if self.start is None:
            return running[self.stop]
        return running[self.stop] - running[self.start]

    @cached_property
    def _exit(self) -> Integers:
        return 2 * self.stop + self.happened


def _grouped(group: Integers, size: int, weight: Floats, x: Floats | None) -> Floats:
    if x is None:
        return np.bincount(group, weight, size)
    rows = len(group)
    return csc_array((weight, group, np.arange(rows + 1)), shape=(size, rows)) @ x
