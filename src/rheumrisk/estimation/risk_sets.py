"""Who is at risk at each time of an event, and the sums over those people that Cox's model needs.

Every sum is a running total over the event times, so its cost is linear in the people.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import lazy_loader
import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers

# A study with no follow-up, and a prediction from a saved model, need not wait for numba.
kernels = lazy_loader.load("rheumrisk.estimation.efron_kernels", suppress_warning=True)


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

    @cached_property
    def ends_of_ties(self) -> Integers:
        """For each time, how many of `events` are at or before it."""
        return np.cumsum(np.bincount(self.time_of_event, minlength=len(self.times)))

    def by_time(self, values: Floats) -> Floats:
        """The totals at each time, of a value for each of `events`."""
        return np.bincount(self.time_of_event, values, len(self.times))

    def totals(self, weight: Floats, x: Floats | None = None) -> tuple[Floats, Floats]:
        """At each time, the weighted total of `x` among those at risk and among those with the event.

        Without `x`, the totals of the weights.
        """
        start, ones = self._start_and_ones
        at_risk, with_event = kernels.risk_set_totals(
            start, self.stop, self.happened, len(self.times), weight, ones if x is None else x
        )
        return (at_risk.ravel(), with_event.ravel()) if x is None else (at_risk, with_event)

    def while_at_risk(self, values: Floats) -> Floats:
        """Each row's total, over the times at which it is at risk, of a value for each time."""
        running = np.zeros((len(values) + 1, *values.shape[1:]))
        values.cumsum(axis=0, out=running[1:])
        total = running.take(self.stop, axis=0)
        return total if self.start is None else total - running.take(self.start, axis=0)

    @cached_property
    def _start_and_ones(self) -> tuple[Integers, Floats]:
        start = np.zeros_like(self.stop) if self.start is None else self.start
        return start, np.ones((len(start), 1))
