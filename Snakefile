# rheumrisk: from survey files to a report. Each stage's rule file ends with its target.

from rheumrisk.pipeline import forking, run, workarounds
from rheumrisk.pipeline.inputs import input_files
from rheumrisk.pipeline.snakefile import load_study, refusing_plainly, stages

# A study file replaces the main study. Snakemake would merge the two.
if not workflow.config_settings.configfiles:

    configfile: f"{workflow.basedir}/config/config.yaml"


study = load_study(config, workflow.config_settings.configfiles)
workarounds.drop_chatter()
workarounds.quote_interpreter()


include: "workflow/rules/common.smk"
include: "workflow/rules/choices.smk"


for stage in stages(study):

    include: f"workflow/rules/{stage}.smk"


onstart:
    with refusing_plainly():
        run.begin_run(study.results, workarounds.slurm_job_name(workflow))
    forking.fork_local_jobs(workarounds.count_local_jobs(workflow))


onsuccess:
    print(f"The results are in {study.results}", file=sys.stderr)


onerror:
    run.show_errors()


rule all:
    default_target: True
    input:
        rules.write_report.output,
