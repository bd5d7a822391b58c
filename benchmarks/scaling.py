"""A whole study on a SIMULATED table of 14 predictors, at 50,000 rows and at ten times that."""

import tempfile
from pathlib import Path

import yaml
from common import BIN, command, show, simulated_table


def study_on(rows, folder):
    table = simulated_table(rows)
    table.to_csv(folder / "cohort.csv", index=False)
    data = {"table": "cohort.csv", "id": "id", "simulated": True}
    study = {
        "data": data,
        "outcome": "ill",
        "predictors": list(table)[:14],
        "results": f"out{rows}",
    }
    (folder / "study.yaml").write_text(yaml.safe_dump(study))
    seconds, gigabytes = command(BIN / "rheumrisk", "run", "study.yaml", "--cores", 2, cwd=folder)
    return {"rows": rows, "seconds": seconds, "peak_gb": gigabytes}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for rows in (50_000, 500_000):
            show("The default study", [study_on(rows, Path(scratch))])


if __name__ == "__main__":
    main()
