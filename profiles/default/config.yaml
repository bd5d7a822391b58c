# Snakemake reads this for every run, under the Slurm profile too.
# The workflow holds a lock of its own, which does not outlive a killed run.
nolock: true
# The default solver costs more than these jobs could gain from it.
scheduler: greedy
# The results folder keeps its own checksums, so Snakemake's would never be read.
max-checksum-file-size: "0"
