from rheumrisk.analyses import snps as snps_analysis


rule test_snps:
    input:
        genotypes=user_files(*study.snps.genotypes),
        cohort=COHORT,
        eligible=ELIGIBLE,
        about=DESCRIPTION,
    output:
        **paths(snps_analysis.ASSOCIATION_TABLES),
    log:
        at("logs/test_snps.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("snps", "seed"),
        step="analyses.snps.steps:associate_snps",
    script:
        RUN_STEP


rule grow_forests:
    input:
        files=user_files(*study.snps.genotypes, study.data.table),
        cohort=COHORT,
    output:
        **paths(snps_analysis.forest_files(study)),
    log:
        at("logs/grow_forests.log"),
    conda:
        ENVIRONMENT
    threads: 8
    params:
        **study.settings("snps", "data", "seed"),
        step="analyses.snps.steps:grow_forests",
    script:
        RUN_STEP


rule snps:
    input:
        rules.test_snps.output,
        rules.grow_forests.output,
