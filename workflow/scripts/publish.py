from pathlib import Path

from storymind.dag.job import current_job
from storymind.report.publish import publish, run_files

with current_job(globals()) as job:
    model = job.judge if job.setup.learns == "desires" else job.model
    files = {
        name: Path(model if name.startswith("model/") else job.input.outputs, Path(name).name)
        for name in run_files(job.setup.learns)
    }
    publish(files, Path(job.config.output), Path(job.output.receipt))
