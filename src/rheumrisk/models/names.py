"""The models that a study can list."""

# From the simplest to the most complex. Only these can be recommended.
BAYESIAN = ["first_order", "spline", "famd_ga"]
MODELS = ["famd_ga", "first_order", "spline", "lasso", "elastic_net", "random_forest", "boosting"]
# These choose something on the validation rows, which then flatter them.
TUNED_ON_VALIDATION = {"famd_ga", "lasso", "elastic_net", "boosting"}

LABELS = {
    "famd_ga": "Selected components (the paper's model)",
    "all_components": "All components",
    "first_order": "First-order terms",
    "age_smoking": "Age + smoking",
    "age_smoking_sex": "Age + smoking + sex",
    "spline": "Splines",
    "lasso": "LASSO",
    "elastic_net": "Elastic net",
    "random_forest": "Random forest",
    "boosting": "Gradient boosting",
}
