"""From predictors to the columns of a model."""
