from rheumrisk.report.contents import OUTPUTS, drawing_jobs, figure_modules, report_files

FIGURE = at("figures/{name}.{format}")

for analysis, (files, modules) in drawing_jobs(study).items():

    rule:
        name:
            f"draw_{analysis}"
        input:
            **paths(files),
        output:
            expand(FIGURE, name=modules, format=["png", "svg", "pdf"]),
        log:
            at(f"logs/draw_{analysis}.log"),
        localrule: True
        conda:
            ENVIRONMENT
        params:
            step="pipeline.figure_step:draw_figures",
            modules=modules,
            simulated=study.uses_examples,
            split=study.compares_models,
        script:
            RUN_STEP


rule write_report:
    input:
        **paths(report_files(study)),
        figures=expand(FIGURE, name=figure_modules(study), format=["png", "svg"]),
    output:
        [at(name) for name in OUTPUTS],
    log:
        at("logs/write_report.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="pipeline.report_step:write_report",
        settings=study.model_dump(mode="json"),
    script:
        RUN_STEP
