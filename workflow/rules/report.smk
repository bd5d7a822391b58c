COHORT_TABLES = {"flow": rules.select_cohort.output.flow, **rules.describe_cohort.output}
SEARCH_TABLES = {"history": at("search/history.tsv"), **rules.measure_discrimination.output}

# For each module of rheumrisk.report.figures, the figures that it draws and the tables that it reads.
SECTIONS = {
    "cohort": (["flow", "predictors"], COHORT_TABLES),
    "search": (["search", "roc"], SEARCH_TABLES),
    "reconstruction": (
        ["reconstruction", "profiles", "weak_predictors", "marginal_effects", "precision"],
        dict(rules.reconstruct.output),
    ),
}

for section, (figures, tables) in SECTIONS.items():

    rule:
        name:
            f"draw_{section}"
        input:
            **tables,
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
        **{name: path for _, tables in SECTIONS.values() for name, path in tables.items()},
        figures=[at(f"figures/{name}.svg") for figures, _ in SECTIONS.values() for name in figures],
        description=DESCRIPTION,
        files=rules.read_nhanes.output.files,
        diagnostics=at("posterior/draws.diagnostics.json"),
        finalists=finalists_table(),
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
