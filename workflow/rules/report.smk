# For each module of rheumrisk.report.figures, the figures that it draws and the tables that it reads.
SECTIONS = {
    "cohort": (
        ["flow", "predictors"],
        {"flow": rules.select_cohort.output.flow, **rules.describe_cohort.output},
    ),
    "accuracy": (
        ["comparison", "roc", "calibration", "subgroups"],
        tables("comparison", "performance", "roc")
        | tables("validation", "subgroups", "calibration", "decisions", "sample_size"),
    ),
}
RECORDS = {"files": FILES, **rules.fit_model.output}
if study.terms.order > 1:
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
    RECORDS |= {"finalists": finalists_table()}

for section, (figures, sources) in SECTIONS.items():

    rule:
        name:
            f"draw_{section}"
        input:
            **sources,
            description=DESCRIPTION,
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
        script:
            "../scripts/draw_figures.py"


rule write_report:
    input:
        **{name: path for _, sources in SECTIONS.values() for name, path in sources.items()},
        **RECORDS,
        figures=[at(f"figures/{name}.svg") for names, _ in SECTIONS.values() for name in names],
        description=DESCRIPTION,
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
