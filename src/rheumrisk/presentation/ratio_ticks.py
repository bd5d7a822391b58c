"""Round, readable ticks for a logarithmic axis of ratios."""

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FormatStrFormatter, MaxNLocator, NullLocator


def ratio_ticks(axis: Axis, low: float, high: float) -> None:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
    if (spread := high / low) > 3:
        steps = (1, 1.5, 2, 3, 5, 7) if spread < 10 else (1, 2, 5) if spread < 200 else (1,)
        ticks = np.outer(10.0 ** np.arange(-9, 10), steps).ravel().tolist()
    axis.set_ticks([tick for tick in ticks if low <= tick <= high])
    axis.set_major_formatter(FormatStrFormatter("%g"))
    axis.set_minor_locator(NullLocator())
