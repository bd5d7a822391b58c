"""What each job that fits a model would do for itself. The fork server imports this."""

from rheumrisk.evaluation.roc import auc

# The first call of any compiled function sets numba up, which takes a quarter of a second.
auc([0, 1], [0, 1])
