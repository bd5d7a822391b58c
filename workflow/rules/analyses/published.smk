from rheumrisk.analyses import published as published_analysis
from rheumrisk.pipeline.launch import shipped_model

PUBLISHED_NAMES = published_analysis.model_names(study.published)
# Beside a recommended model, the people are everyone eligible, as that model's are.
PUBLISHED_POPULATION = "everyone" if study.compares_models else "cohort"


rule apply_published:
    input:
        files=user_files(*map(shipped_model, study.published)),
        people=PEOPLE if study.recalibrate else ELIGIBLE,
        about=DESCRIPTION,
    output:
        **paths(published_analysis.UPDATES if study.recalibrate else {}),
        predictions=at("predictions/published.parquet"),
        models=expand(
            at("published/{name}/model.json"), name=PUBLISHED_NAMES if study.recalibrate else []
        ),
    log:
        at("logs/apply_published.log"),
    # A model that does not fit the study is refused before the study's own are fitted.
    priority: LEADS_TO_THE_MODEL + 1
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.published.predictions:apply_published",
        names=PUBLISHED_NAMES,
        population=PUBLISHED_POPULATION,
        recalibrates=study.recalibrate,
    script:
        RUN_STEP


rule validate_published:
    input:
        predictions=rules.apply_published.output.predictions,
        eligible=ELIGIBLE,
        risks=at("predictions/everyone.parquet") if study.compares_models else [],
    output:
        **paths(published_analysis.validation_tables(study)),
    log:
        at("logs/validate_published.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.published.validation:validate_published",
        population=PUBLISHED_POPULATION,
    script:
        RUN_STEP


rule published:
    input:
        rules.validate_published.output,
