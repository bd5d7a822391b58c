import numpy as np
import pandas as pd

from rheumrisk.features.basis import Basis
from rheumrisk.pipeline.job import job
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.store import read_record, write_record, write_table

inputs, outputs = snakemake.input, snakemake.output

with job(snakemake.log):
    outcome = read_record(SearchOutcome, inputs.outcome[0])
    best = np.array(outcome.finalists[0])
    history = pd.DataFrame(outcome.history, columns=["best", "mean", "median"])
    history.insert(0, "generation", history.index + 1)
    write_table(history.assign(new_subsets=outcome.new_subsets), outputs.history)
    selected = pd.DataFrame({"component": np.arange(len(best)) + 1, "selected": best})
    write_table(selected, outputs.selected)
    write_record(read_record(Basis, inputs.basis).select(best), outputs.basis)
