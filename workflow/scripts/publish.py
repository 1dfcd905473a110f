from pathlib import Path

from storymind.dag.job import current_job
from storymind.report.publish import publish

with current_job(globals()) as job:
    model = job.model if job.setup.trains else None
    publish(Path(job.input.outputs), model, Path(job.config.output), Path(job.output.receipt))
