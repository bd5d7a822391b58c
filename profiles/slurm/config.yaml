# snakemake --profile profiles/slurm, or rheumrisk run STUDY.yaml --profile slurm
# To change it, copy the folder. docs/clusters.md explains each part.
executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
# A job that met its time or memory limit gets more of both, and a search goes on where it stopped.
retries: 2
# squeue works on a cluster with no accounting database; sacct hangs there.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

default-resources:
  # slurm_account: my-account
  # slurm_partition: my-partition
  mem_mb: attempt * (1500 + 150 * input.size_mb)
  runtime: attempt * (15 + 2 * input.size_mb)
  # For the MPICH that rheumrisk installs. A site's Open MPI takes --mpi=pmix.
  mpi_launcher: "'srun --mpi=pmi2 --kill-on-bad-exit=1'"

set-threads:
  sample_posterior: 2
  shrink_interactions: 2
  fit_model: 2
  fit_ladder_model: 2
  save_form: 2
  fit_priors: 2
  grow_forests: 2
  sum_genotypes: 2

set-resources:
  # Scoring streams its genotypes, however large they are.
  sum_genotypes: &streaming
    mem_mb: attempt * 3000
    runtime: attempt * (15 + input.size_mb // 200)
  score_genotypes: *streaming
  build_gprob: *streaming
  evaluate_gprob: *streaming
  read_score_weights:
    mem_mb: attempt * 3000
    runtime: attempt * (15 + input.size_mb // 50)
  compile_stan:
    mem_mb: attempt * 3000
  search_generations:
    mem_mb_per_cpu: attempt * (800 + 8 * input.size_mb)
    # Its runtime comes from the rule, which knows the population and the fitness.
  search_form:
    mem_mb_per_cpu: attempt * (800 + 8 * input.size_mb)
