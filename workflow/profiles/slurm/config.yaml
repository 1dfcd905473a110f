# Needs snakemake-executor-plugin-slurm. Each rule states its memory and time, and multiplies them by the attempt.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60
# The short steps of a shard share one job.
groups:
  characters: characters
  graph: characters
  find: characters
  predict: labels
  infer: labels
  evaluate: scores
  evaluate_desires: scores
group-components:
  scores: 2
# Set your own here, or in a copy of this folder:
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
