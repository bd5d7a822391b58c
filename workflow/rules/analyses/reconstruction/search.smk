search = study.search
FINALISTS = list(paths(reconstruction_analysis.finalists_file(study)).values())


rule project:
    input:
        people=partition_rows,
        about=DESCRIPTION,
        checked=SIZE_CHECKED,
    output:
        basis=at("{partition}projection/basis.json"),
        eigenvalues=at("{partition}projection/eigenvalues.tsv"),
        terms=at("{partition}projection/terms.tsv"),
        components=at("{partition}projection/components.npz"),
    log:
        at("logs/{partition}project.log"),
    priority: LEADS_TO_THE_MODEL
    conda:
        ENVIRONMENT
    params:
        **study.products,
        step="analyses.reconstruction.projection:project",
    script:
        RUN_STEP


# The ranks are no param: the result is the same for any number of them.
rule search_generations:
    input:
        components=rules.project.output.components,
        previous=previous_job,
        stan=STAN if search.fitness == "stan" else [],
    output:
        GENERATION,
    log:
        at("logs/{partition}search_to_{generation}.log"),
    priority: LEADS_TO_THE_MODEL
    conda:
        ENVIRONMENT
    threads: search.ranks
    resources:
        **SEARCH_RANKS,
        cpus_per_task=1,
        runtime=lambda wildcards, input, attempt: attempt * search.minutes(input.size_mb),
    params:
        step="pipeline.search_job:search_generations",
        specification=specification,
    script:
        RUN_STEP


rule select_components:
    input:
        outcome=expand(GENERATION, generation=search.generations, allow_missing=True),
        basis=rules.project.output.basis,
    output:
        history=at("{partition}search/history.tsv"),
        selected=at("{partition}search/selected.tsv"),
        basis=SELECTED_BASIS,
    log:
        at("logs/{partition}select_components.log"),
    priority: LEADS_TO_THE_MODEL
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.reconstruction.selection:select_components",
    script:
        RUN_STEP


rule rescore_finalists:
    input:
        outcome=expand(GENERATION, partition="", generation=search.generations),
        components=expand(rules.project.output.components, partition=""),
        stan=STAN,
    output:
        at("search/finalists.tsv"),
    log:
        at("logs/rescore_finalists.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.reconstruction.selection:rescore_finalists",
        specification=specification,
        finalists=search.finalists,
        stan_up_to=study.posterior.stan_up_to,
    script:
        RUN_STEP


rule projection:
    input:
        expand(rules.project.output, partition=""),


rule search:
    input:
        expand(rules.select_components.output, partition=""),
        FINALISTS,
