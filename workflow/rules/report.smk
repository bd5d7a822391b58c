# For each module of rheumrisk.report.figures, the figures that it draws and the tables that it reads.
SECTIONS = {}
RECORDS = {"model": model_file(MODELLING[0])} if MODELLING else {}
ABOUT = {"description": DESCRIPTION} if study.data else {}
if study.data:
    SECTIONS["cohort"] = (
        ["flow", "predictors"],
        {"flow": rules.select_cohort.output.flow, **rules.describe_cohort.output},
    )
    RECORDS |= {"files": FILES}
if study.compares_models:
    SECTIONS["accuracy"] = (
        ["comparison", "roc", "calibration", "subgroups"],
        tables("comparison", "performance", "roc")
        | tables("validation", "subgroups", "calibration", "decisions", "sample_size"),
    )
    RECORDS |= rules.fit_model.output
if study.compares_models and study.terms.order > 1:
    SECTIONS["interactions"] = (
        ["interaction_tests", "interaction_risks"],
        tables("interactions", "interaction_effects", "interaction_risks"),
    )
if SEARCHING:
    SECTIONS["search"] = (
        ["search"],
        {"history": at("search/history.tsv"), **tables("performance", "roc")},
    )
    SECTIONS["reconstruction"] = (
        ["reconstruction", "marginal_effects", "precision"]
        + (["profiles", "weak_predictors"] if study.terms.order > 1 else []),
        dict(rules.reconstruct.output),
    )
    RECORDS |= rules.scrutinise_reconstruction.output
    RECORDS |= {"diagnostics": at("posterior/draws.diagnostics.json")}
    RECORDS |= {"finalists": FINALISTS}
if study.scores:
    RECORDS |= {"score_log": rules.score_genotypes.output.log}
if study.ladder:
    SECTIONS["ladder"] = (["ladder", "ladder_calibration"], dict(rules.climb_ladder.output))
    RECORDS |= {"ladder_model": model_file("ladder")}
if study.priors:
    SECTIONS["priors"] = (["priors", "prior_sweep", "prior_importances"], PRIOR_TABLES)
if study.published:
    SECTIONS["published"] = (["published_calibration"], dict(rules.validate_published.output))
if study.snps:
    SECTIONS["snps"] = (
        ["manhattan", "snp_forests"] + (["snp_subgroups"] if study.snps.phenotypes else []),
        {**rules.test_snps.output, **rules.grow_forests.output},
    )
if study.gprob:
    SECTIONS["gprob"] = (["gprob"], {**rules.build_gprob.output, **rules.evaluate_gprob.output})

for section, (figures, sources) in SECTIONS.items():

    rule:
        name:
            f"draw_{section}"
        input:
            **sources,
            **ABOUT,
        output:
            png=expand(at("figures/{name}.png"), name=figures),
            svg=expand(at("figures/{name}.svg"), name=figures),
        log:
            at(f"logs/draw_{section}.log"),
        localrule: True
        conda:
            ENVIRONMENT
        params:
            section=section,
            facts={"simulated": study.uses_examples, "split": study.compares_models},
        script:
            "../scripts/draw_figures.py"


rule write_report:
    input:
        **{name: path for _, sources in SECTIONS.values() for name, path in sources.items()},
        **RECORDS,
        **ABOUT,
        figures=[at(f"figures/{name}.svg") for names, _ in SECTIONS.values() for name in names],
    output:
        at("report.html"),
    log:
        at("logs/write_report.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        study=study.model_dump(mode="json"),
    script:
        "../scripts/write_report.py"
