from rheumrisk.pipeline.inputs import EXAMPLE_SETS

for example, names in EXAMPLE_SETS.items():

    rule:
        name:
            f"simulate_{example}"
        output:
            [str(study.examples / name) for name in names],
        log:
            at(f"logs/simulate_{example}.log"),
        localrule: True
        conda:
            ENVIRONMENT
        params:
            example=example,
            seed=study.seed,
        script:
            "../scripts/simulate_example.py"
