"""Figures and the HTML report, drawn from finished tables. Nothing is fitted here."""
