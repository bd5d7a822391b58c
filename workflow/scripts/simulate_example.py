from pathlib import Path

import numpy as np

from rheumrisk.genetics import examples
from rheumrisk.pipeline.job import job
from rheumrisk.priors.example import write_lupus
from rheumrisk.seeds import derive_seed

WRITERS = {
    "lupus": write_lupus,
    "case_control": examples.write_case_control,
    "clinic": examples.write_clinic,
    "families": examples.write_families,
}
example, seed = snakemake.params.example, snakemake.params.seed

with job(snakemake.log):
    WRITERS[example](
        Path(snakemake.output[0]).parent, np.random.default_rng(derive_seed(seed, example))
    )
