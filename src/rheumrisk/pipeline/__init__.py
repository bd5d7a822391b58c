"""What Snakemake's jobs need around the science: files, logs, locks and launching."""
