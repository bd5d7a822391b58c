from rheumrisk.data.settings import Data
from rheumrisk.data.table_intake import read_measures
from rheumrisk.genetics.genotypes import open_genotypes
from rheumrisk.genetics.settings import Snps
from rheumrisk.genetics.snp_panel import load_panel
from rheumrisk.genetics.snp_study import forest_tables, subgroup_tables
from rheumrisk.pipeline.job import job
from rheumrisk.seeds import derive_seed
from rheumrisk.store import read_own_cohort, write_tables

params = snakemake.params

with job(snakemake.log):
    settings = Snps(**params.snps)
    cohort = read_own_cohort(snakemake.input.cohort)
    panel, _ = load_panel(open_genotypes(settings.genotypes), cohort, settings)
    growing = settings.top, derive_seed(params.seed, "forests"), snakemake.threads
    if settings.phenotypes:
        phenotypes = read_measures(Data(**params.data), settings.phenotypes)
        write_tables(subgroup_tables(panel, phenotypes, *growing), snakemake.output)
    write_tables(forest_tables(panel, *growing), snakemake.output)
