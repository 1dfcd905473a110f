from collections.abc import Iterator
from pathlib import Path

from storymind.dag.job import current_job
from storymind.records import Graph, Labelling, Scores, Story
from storymind.report.outputs import write_outputs
from storymind.report.tables import Analysis
from storymind.storage import open_parquet

with current_job(globals()) as job, job.output_folder() as folder:

    def analyses() -> Iterator[Analysis]:
        return map(Analysis, job.read(Story), job.read(Graph), job.read(Scores), job.read(Labelling))

    metrics = open_parquet(Path(job.input.metrics)).read()
    write_outputs(folder, analyses, job.model, metrics, job.params.run, job.provenance)
