"""How well a score tells cases from controls. Every function takes the truth first."""

from rheumrisk.lazy import lazy_names

_HOMES = {
    "auc": "roc",
    "binormal_auc": "roc",
    "bootstrap_roc": "roc",
    "delong_auc": "delong",
    "delong_test": "delong",
    "idi": "reclassification",
    "continuous_nri": "reclassification",
    "hosmer_lemeshow": "goodness",
    "nagelkerke_r2": "goodness",
    "youden_threshold": "thresholds",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
