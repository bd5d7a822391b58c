"""The workflow's steps as scikit-learn estimators."""
