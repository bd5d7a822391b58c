"""Logistic models: their modes, their posteriors and their saved form."""
