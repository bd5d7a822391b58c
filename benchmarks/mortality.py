"""A finished mortality study's cross-validated C, against that of R's spline Cox model.

Give the study's results folder; the default is results/mortality. R gets the same people, predictors
and folds. In each fold it fills gaps with the training rows' medians, and gives each number a natural
spline with Harrell's five knots. R's `concordance` then judges both models, over all the follow-up.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from common import ROOT, rscript, show

from rheumrisk.cohort.populations import fitting_rows
from rheumrisk.features.encoding import encode, first_order_columns, typical_values
from rheumrisk.models.saved import load_model
from rheumrisk.outcomes.time_to_event import STATUS, TIME
from rheumrisk.store import read_record
from rheumrisk.variables import Description

R_CODE = """
library(survival); library(splines)
people <- read.csv("{folder}/people.csv"); people$theirs <- NA
for (fold in unique(people$fold)) {{
  x <- read.csv(sprintf("{folder}/%d.csv", fold)); held <- people$fold == fold
  columns <- do.call(cbind, lapply(x, function(values) {{
    knots <- unique(quantile(values[!held], c(.05, .275, .5, .725, .95), type = 1))
    if (length(knots) < 3) values
    else ns(values, knots = knots[-c(1, length(knots))], Boundary.knots = range(knots))
  }}))
  fit <- coxph(Surv(people$time, people$died)[!held] ~ columns[!held, ])
  linear <- drop(columns %*% replace(coef(fit), is.na(coef(fit)), 0))
  people$theirs[held] <- linear[held] - mean(linear[!held])
}}
judge <- function(score) coxph(Surv(time, died) ~ score, people)
found <- concordance(judge(people$ours), judge(people$theirs))
cat(coef(found), sqrt(c(1, -1) %*% vcov(found) %*% c(1, -1)))
"""


def main(results):
    about = read_record(Description, results / "cohort/description.json")
    risks = pd.read_parquet(results / "predictions/everyone.parquet")
    ours = risks[risks.horizon == risks.horizon.max()].set_index("id").log_odds
    people = fitting_rows(pd.read_parquet(results / "cohort/folds.parquet"))
    known = {"fold": people.fold, "time": people[TIME], "died": (people[STATUS] == 1) * 1}
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(known).assign(ours=people.id.map(ours)).to_csv(f"{folder}/people.csv")
        for fold in people.fold.unique():
            filled = people.fillna(typical_values(people[people.fold != fold], about.predictors))
            x = encode(filled, first_order_columns(about.predictors))
            pd.DataFrame(x).to_csv(f"{folder}/{fold}.csv", index=False)
        our_c, their_c, error = rscript(R_CODE.format(folder=folder))
    row = {
        "model": load_model(results / "model.json").model,
        "people": len(people),
        "deaths": known["died"].sum(),
        "c": our_c,
        "r_spline_cox": their_c,
        "difference": our_c - their_c,
        "se": error,
    }
    show("Cross-validated Harrell's C", [row])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "results/mortality")
