STAN = at("posterior/stan-compiled")
NEEDS_STAN = STAN if study.posterior.method == "stan" else []
SAMPLING_THREADS = study.posterior.chains if NEEDS_STAN else 1


rule compile_stan:
    output:
        touch(STAN),
    log:
        at("logs/compile_stan.log"),
    priority: 10
    conda:
        ENVIRONMENT
    script:
        "../scripts/compile_stan.py"
