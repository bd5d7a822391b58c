"""Each analysis as functions from a cohort and fitted models to finished tables."""
