BASES = {"draws": at("search/basis.json"), "all_components": at("projection/basis.json")}


rule sample_posterior:
    input:
        cohort=COHORT,
        basis=lambda wildcards: BASES[wildcards.fit],
        selected=branch(evaluate("{fit} == 'draws'"), then=at("search/selected.tsv")),
        stan=NEEDS_STAN,
    output:
        draws=at("posterior/{fit}.nc"),
        diagnostics=at("posterior/{fit}.diagnostics.json"),
    log:
        at("logs/sample_{fit}.log"),
    wildcard_constraints:
        fit="|".join(BASES),
    priority: TAKES_LONG
    conda:
        ENVIRONMENT
    threads: half_of_the_cores
    params:
        **study.settings("posterior", "prior_scale", "seed"),
    script:
        "../scripts/sample_posterior.py"


rule reconstruct:
    input:
        cohort=COHORT,
        eigenvalues=at("projection/eigenvalues.tsv"),
        selected=at("search/selected.tsv"),
        basis=BASES["draws"],
        draws=at("posterior/draws.nc"),
        all_basis=BASES["all_components"],
        all_draws=at("posterior/all_components.nc"),
    output:
        **tables("components", "reconstruction", "key_terms", "precision", "marginal_effects"),
    log:
        at("logs/reconstruct.log"),
    conda:
        ENVIRONMENT
    script:
        "../scripts/reconstruct.py"


rule scrutinise_reconstruction:
    input:
        **tables("reconstruction"),
        cohort=COHORT,
        basis=BASES["draws"],
        folds=expand(at("{partition}search/coefficients.tsv"), partition=FOLDS),
    output:
        **tables("stability", "null_reconstruction"),
    log:
        at("logs/scrutinise_reconstruction.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale", "seed"),
    script:
        "../scripts/scrutinise_reconstruction.py"


rule posterior:
    input:
        rules.reconstruct.output,
