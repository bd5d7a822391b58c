"""Disease-risk studies as Snakemake workflows. The estimators follow scikit-learn's conventions."""

from rheumrisk.lazy import lazy_names

_HOMES = {
    "load_model": "models.saved",
    "predict_table": "predict",
    "FAMD": "estimators.famd",
    "InteractionTerms": "estimators.terms",
    "GeneticSelector": "estimators.selector",
    "BayesianLogisticRegression": "estimators.logistic",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
