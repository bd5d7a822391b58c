from rheumrisk.analyses import short_form as short_form_analysis
from rheumrisk.analyses.short_form import settings as form_settings

FORM_SIZES = study.short_form.sizes
FORM_CHOICE = form_settings.Choice.of(study).model_dump()
FORM_GATES = form_settings.optional_gates(study)
FORM_SEARCH = at("{partition}short_form/search/{size}.npz")
FORM_GENERATION = at("{partition}short_form/search/{size}/{generation}.json")


wildcard_constraints:
    size=r"\d+",


def previous_form_job(wildcards):
    before = study.search.job_before(int(wildcards.generation))
    return FORM_GENERATION.format(**{**wildcards, "generation": before}) if before else []


def form_specification(wildcards):
    partition, size = wildcards.partition, int(wildcards.size)
    return form_settings.search_specification(study, partition, size).model_dump()


rule prepare_form_searches:
    input:
        people=PEOPLE,
        about=DESCRIPTION,
    output:
        searches=expand(FORM_SEARCH, size=FORM_SIZES, allow_missing=True),
    log:
        at("logs/{partition}prepare_form_searches.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale"),
        step="analyses.short_form.steps:prepare_searches",
        choice=FORM_CHOICE,
        sizes=FORM_SIZES,
    script:
        RUN_STEP


# The ranks are no param: the result is the same for any number of them.
rule search_form:
    input:
        components=FORM_SEARCH,
        previous=previous_form_job,
    output:
        FORM_GENERATION,
    log:
        at("logs/{partition}search_form_of_{size}_to_{generation}.log"),
    conda:
        ENVIRONMENT
    threads: study.search.ranks
    resources:
        **SEARCH_RANKS,
        cpus_per_task=1,
    params:
        step="pipeline.search_job:search_generations",
        specification=form_specification,
    script:
        RUN_STEP


rule fit_forms:
    input:
        people=PEOPLE,
        about=DESCRIPTION,
        searches=rules.prepare_form_searches.output.searches,
        outcomes=expand(
            FORM_GENERATION,
            size=FORM_SIZES,
            generation=study.search.generations,
            allow_missing=True,
        ),
    output:
        forms=at("{partition}short_form/search/forms.json"),
        predictions=at("{partition}predictions/short_form.parquet"),
    log:
        at("logs/{partition}fit_forms.log"),
    conda:
        ENVIRONMENT
    params:
        **study.settings("prior_scale"),
        step="analyses.short_form.steps:fit_forms",
        sizes=FORM_SIZES,
        most_points=study.short_form.most_points,
    script:
        RUN_STEP


FINAL_FORMS = expand(rules.fit_forms.output.forms, partition="")


rule tabulate_forms:
    input:
        forms=FINAL_FORMS,
        in_folds=expand(rules.fit_forms.output.forms, partition=FOLDS),
        predictions=expand(rules.fit_forms.output.predictions, partition=study.partitions),
        about=DESCRIPTION,
    output:
        **paths(short_form_analysis.TABLES),
    log:
        at("logs/tabulate_forms.log"),
    conda:
        ENVIRONMENT
    params:
        step="analyses.short_form.steps:tabulate_forms",
        choice=FORM_CHOICE,
        optional_gates=FORM_GATES,
    script:
        RUN_STEP


rule save_form:
    input:
        forms=FINAL_FORMS,
        people=PEOPLE,
        about=DESCRIPTION,
        stan=NEEDS_STAN,
    output:
        at("short_form/{size}/model.json"),
    log:
        at("logs/save_form_of_{size}.log"),
    conda:
        ENVIRONMENT
    threads: SAMPLING_THREADS
    params:
        **study.settings("posterior", "prior_scale", "seed"),
        step="analyses.short_form.steps:save_form",
        optional_gates=FORM_GATES,
    script:
        RUN_STEP


rule write_score_sheet:
    input:
        **tables("short_form_validation", "short_form_points", "short_form_risks"),
        forms=FINAL_FORMS,
        model=rules.save_form.output,
        description=DESCRIPTION,
    output:
        at("short_form/{size}/points.html"),
    log:
        at("logs/write_score_sheet_of_{size}.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.short_form.sheet:write_sheet",
        simulated=study.uses_examples,
    script:
        RUN_STEP


rule short_form:
    input:
        rules.tabulate_forms.output,
        [at(path) for path in short_form_analysis.form_files(study).values()],
