"""The small-cell rule for the log of a score's weights."""

from rheumrisk.presentation.small_cells.cells import about_no_group

RULES = {"score_summary": about_no_group}
