search = study.search
RESCORING = search.fitness == "mode" and search.finalists and study.posterior.method == "stan"
FINALISTS = at("search/finalists.tsv") if RESCORING else []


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
        **({"mpi": "ranks", "tasks": search.ranks} if search.ranks > 1 else {}),
        cpus_per_task=1,
        runtime=lambda wildcards, input, attempt: attempt * search.minutes(input.size_mb),
    params:
        course=course,
    script:
        "../scripts/search_generations.py"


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
    script:
        "../scripts/select_components.py"


rule rescore_finalists:
    input:
        outcome=expand(GENERATION, partition="", generation=search.generations),
        components=expand(rules.project.output.components, partition=""),
        stan=STAN,
    output:
        finalists=at("search/finalists.tsv"),
    log:
        at("logs/rescore_finalists.log"),
    conda:
        ENVIRONMENT
    params:
        course=course,
        finalists=search.finalists,
        stan_up_to=study.posterior.stan_up_to,
    script:
        "../scripts/rescore_finalists.py"


rule search:
    input:
        expand(rules.select_components.output, partition=""),
        FINALISTS,
