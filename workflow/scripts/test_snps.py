import pandas as pd

from rheumrisk.genetics.genotypes import open_genotypes
from rheumrisk.genetics.settings import Snps
from rheumrisk.genetics.snp_study import associations, load_panel
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_record, write_tables
from rheumrisk.variables import Description

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    settings, cohort = (
        Snps(**params.snps),
        pd.read_parquet(inputs.cohort).query("split != 'external'"),
    )
    panel, quality = load_panel(open_genotypes(settings.genotypes), cohort, settings)
    covariates = read_record(Description, inputs.description).predictors
    tables = associations(
        panel, covariates, settings.ancestry_components, derive_seed(params.seed, "snps")
    )
    write_tables(tables | {"snp_quality": quality}, snakemake.output)
