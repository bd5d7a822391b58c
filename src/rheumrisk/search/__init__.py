"""The genetic search for a subset of components, or of predictors."""

import lazy_loader

# Each name is imported when it is first used, so that commands and jobs start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"mode_fitness": ["ModeFitness"], "stan_fitness": ["StanFitness"]}
)
