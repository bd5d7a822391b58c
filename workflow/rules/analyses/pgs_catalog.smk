include: "scores_common.smk"


# Local, because a cluster's nodes may have no network.
rule download_score:
    output:
        at("{section}/downloads/{pgs_id}.txt.gz"),
    log:
        at("logs/download_{pgs_id}_for_{section}.log"),
    wildcard_constraints:
        section="scores|gprob",
        pgs_id=r"PGS\d+",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step="analyses.scores.steps:download_score",
        matching=lambda wildcards: matching_of(wildcards.section, "build", "catalog"),
        target=lambda wildcards, output: output[0],
    script:
        RUN_STEP
