from pathlib import Path

from storymind.dag.job import current_job
from storymind.report.publish import publish

with current_job(globals()) as job:
    files = {path.name: Path(job.input.outputs, path.name) for path in map(Path, job.output.files)}
    publish(files, Path(job.config.output), Path(job.output.receipt))
