# rheumrisk: from survey files to a report. Each stage's rule file ends with its target.

from rheumrisk.pipeline.snakefile import WorkflowRun, refusing_plainly, stages
from rheumrisk.pipeline.snakemake_internals import adapt_snakemake

# A study file replaces the main study. Snakemake would merge the two.
if not workflow.configfiles:

    configfile: f"{workflow.basedir}/config/config.yaml"


this_run = WorkflowRun(config, workflow.configfiles, Path(workflow.basedir))
study = this_run.study
# The results folder's own record, and not Snakemake's, decides which jobs must run.
adapt_snakemake(this_run)


include: "workflow/rules/common.smk"
include: "workflow/rules/choices.smk"


for stage in stages(study):

    include: f"workflow/rules/{stage}.smk"


onstart:
    this_run.on_start()


onsuccess:
    this_run.on_success()


onerror:
    this_run.on_error()


rule all:
    default_target: True
    input:
        rules.write_report.output,
        CALCULATOR,
