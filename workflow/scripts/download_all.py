from storymind.dag.job import current_job
from storymind.prefetch import prefetch

with current_job(globals()) as job:
    prefetch(job.setup)
