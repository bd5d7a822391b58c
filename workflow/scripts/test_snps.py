from rheumrisk.genetics.genotypes import open_genotypes
from rheumrisk.genetics.settings import Snps
from rheumrisk.genetics.snp_panel import load_panel
from rheumrisk.genetics.snp_study import associations
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_own_cohort, read_predictors, write_tables

inputs, params = snakemake.input, snakemake.params

with job(snakemake.log):
    settings = Snps(**params.snps)
    cohort = read_own_cohort(inputs.cohort)
    panel, quality = load_panel(open_genotypes(settings.genotypes), cohort, settings)
    covariates = read_predictors(inputs.description)
    tables = associations(
        panel, covariates, settings.ancestry_components, derive_seed(params.seed, "snps")
    )
    write_tables(tables | {"snp_quality": quality}, snakemake.output)
