"""The default study on a SIMULATED table of 500,000 rows, ten times the largest of studies.py."""

import tempfile
from pathlib import Path

from common import show
from studies import main_analysis, time_study

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        study = main_analysis(Path(scratch), 500_000)
        show("500,000 rows", [time_study(Path(scratch), study, ["rheumrisk"])])
