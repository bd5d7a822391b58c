rule project:
    input:
        rows=partition_rows,
        description=DESCRIPTION,
        checked=SIZE_CHECKED,
    output:
        basis=at("{partition}projection/basis.json"),
        eigenvalues=at("{partition}projection/eigenvalues.tsv"),
        terms=at("{partition}projection/terms.tsv"),
        components=at("{partition}projection/components.npz"),
    log:
        at("logs/{partition}project.log"),
    priority: LEADS_TO_THE_MODEL
    conda:
        ENVIRONMENT
    params:
        terms=study.products,
    script:
        "../scripts/project.py"


rule projection:
    input:
        expand(rules.project.output, partition=""),
