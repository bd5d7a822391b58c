# rheumrisk: from survey files to a report. Each stage is a target of its own.

from rheumrisk.pipeline import run
from rheumrisk.pipeline.snakefile import load_study, refusing_plainly, require_files, slurm_job_name

# A study file replaces the main study. Snakemake would merge the two.
if not workflow.config_settings.configfiles:

    configfile: f"{workflow.basedir}/config/config.yaml"


study = load_study(config, workflow.config_settings.configfiles)


include: "workflow/rules/common.smk"
include: "workflow/rules/nhanes.smk" if study.data.nhanes else "workflow/rules/table.smk"
include: "workflow/rules/cohort.smk"
include: "workflow/rules/projection.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/posterior.smk"
include: "workflow/rules/interactions.smk"
include: "workflow/rules/performance.smk"
include: "workflow/rules/model.smk"
include: "workflow/rules/report.smk"


onstart:
    with refusing_plainly():
        run.begin_run(study.results, slurm_job_name(workflow))


onsuccess:
    print(f"The results are in {study.results}", file=sys.stderr)


onerror:
    run.show_errors()


rule all:
    default_target: True
    input:
        rules.write_report.output,


rule download:
    input:
        FILES,


rule cohort:
    input:
        rules.select_cohort.output,
        rules.describe_cohort.output,


rule projection:
    input:
        expand(rules.project.output, partition=""),


rule search:
    input:
        expand(rules.select_components.output, partition=""),
        finalists_table(),


rule posterior:
    input:
        rules.reconstruct.output,


rule interactions:
    input:
        rules.test_interactions.output,
        rules.shrink_interactions.output,


rule performance:
    input:
        rules.measure_performance.output,
        rules.validate_model.output,
