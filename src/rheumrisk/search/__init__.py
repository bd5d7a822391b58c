"""The genetic search for a subset of components."""

from rheumrisk.lazy import lazy_names

_HOMES = {"ModeFitness": "mode_fitness", "StanFitness": "stan_fitness"}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
