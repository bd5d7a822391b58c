"""All the measures of one model at one horizon beside R's, on SIMULATED people; and how they scale.

Times are CPU seconds on one core. R has less to do: `Score` gives the AUC and the Brier score, and
`concordance` Harrell's and Uno's C, each with its standard error, and no calibration.
"""

import sys
import tempfile
import time

from common import ROOT, rscript, show
from threadpoolctl import threadpool_limits

sys.path.append(str(ROOT / "tests"))
from censored_people import followed, measured

IN_R = """
suppressMessages({library(survival); library(riskRegression); library(prodlim)})
d <- transform(read.csv("%s"), status = outcome.status, time = outcome.time, risk = plogis(log_odds))
took <- system.time({
  auc <- Score(list(d$risk), Hist(time, status) ~ 1, d, times = 5)$AUC$score$AUC
  for (w in c("n", "n/G2")) concordance(Surv(time, status) ~ risk, d, reverse = TRUE, ymax = 5, timewt = w)
})
cat(took[["user.self"]] + took[["sys.self"]], auc)
"""


def seconds(people):
    start = time.process_time()
    row = measured(people)
    return time.process_time() - start, row.auc


def beside_r(rows):
    people = followed(rows)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        people.to_csv(file.name, index=False)
        theirs, their_auc = rscript(IN_R % file.name)
    ours, auc = seconds(people)
    return {
        "rows": rows,
        "ours": ours,
        "R": theirs,
        "ratio": theirs / ours,
        "AUC gap": auc - their_auc,
    }


if __name__ == "__main__":
    with threadpool_limits(1):
        seconds(followed(500))
        show("Measures at a horizon", [beside_r(rows) for rows in (3_000, 30_000)])
        show(
            "Seconds, by the number of people",
            [
                {
                    "rows": rows,
                    "one event": seconds(followed(rows))[0],
                    "competing events": seconds(followed(rows, competing=True))[0],
                }
                for rows in (50_000, 500_000)
            ],
        )
