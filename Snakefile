# rheumrisk: from survey files to a report. Each stage's rule file ends with its target.

from rheumrisk.pipeline import run
from rheumrisk.pipeline.snakefile import (
    input_files,
    load_study,
    quote_interpreter,
    refusing_plainly,
    slurm_job_name,
    stages,
)

# A study file replaces the main study. Snakemake would merge the two.
if not workflow.config_settings.configfiles:

    configfile: f"{workflow.basedir}/config/config.yaml"


study = load_study(config, workflow.config_settings.configfiles)
quote_interpreter()


include: "workflow/rules/common.smk"
include: "workflow/rules/choices.smk"


for stage in stages(study):

    include: f"workflow/rules/{stage}.smk"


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
