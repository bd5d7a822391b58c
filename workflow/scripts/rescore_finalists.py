import numpy as np
import pandas as pd

from rheumrisk.pipeline.course import Course
from rheumrisk.pipeline.job import job
from rheumrisk.pipeline.search_job import fitness_of
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.store import read_record, write_table

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    outcome = read_record(SearchOutcome, inputs.outcome[0])
    finalists = np.array(outcome.finalists[: params.finalists])
    data = dict(np.load(inputs.components[0]))
    affordable = len(data["y_train"]) <= (params.stan_up_to or np.inf)
    table = {
        "rank": np.arange(len(finalists)) + 1,
        "components": finalists.sum(axis=1),
        "mode_auc": outcome.scores[: params.finalists],
        "stan_auc": fitness_of(Course(**params.course), data, "stan")(finalists)
        if affordable
        else np.nan,
    }
    write_table(pd.DataFrame(table), snakemake.output.finalists)
