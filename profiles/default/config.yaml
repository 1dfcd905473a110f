# Snakemake reads this for every run of the workflow. storymind holds its own lock, which a killed run frees.
nolock: true
rerun-incomplete: true
# Jobs are few and alike, so an integer program would schedule them no better, only later.
scheduler: greedy
