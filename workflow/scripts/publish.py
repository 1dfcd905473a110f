from pathlib import Path

from storymind.dag.job import current_job
from storymind.dag.ledger import forget_other_inputs
from storymind.report.publish import book_pages, publish, run_files
from storymind.setup import RESULTS

with current_job(globals()) as job:
    outputs, output = Path(job.input.outputs), Path(job.config.output)
    model = job.judge if job.setup.learns == "desires" else job.model
    files = {
        name: model / Path(name).name if name.startswith("model/") else outputs / name
        for name in (*run_files(job.setup.learns), *book_pages(outputs, output))
    }
    publish(files, output, Path(job.output.receipt))
    forget_other_inputs(RESULTS, job.config.output, job.params.content)
