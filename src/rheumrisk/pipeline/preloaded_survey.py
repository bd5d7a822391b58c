"""What each job on NHANES would load for itself. The fork server imports this for a run of many jobs."""

import rheumrisk.cohort.steps
import rheumrisk.nhanes.reading  # noqa: F401
from rheumrisk.nhanes.catalogue import catalogue
from rheumrisk.nhanes.index import index
from rheumrisk.study import Study

catalogue()
index()
Study.model_rebuild()
