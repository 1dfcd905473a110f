from storymind.dag.job import current_job
from storymind.experiments.comparison import write_comparison

with current_job(globals()) as job, job.output_folder() as folder:
    write_comparison(folder, job.params.runs, job.params.analyses.items(), job.provenance)
