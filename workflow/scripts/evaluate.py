from pathlib import Path

from storymind.dag.job import current_job
from storymind.evaluate import METRICS, evaluate
from storymind.model.manifest import Manifest
from storymind.records import Graph, Labelling, Story
from storymind.storage import write_table
from storymind.train.examples import Splits

with current_job(globals()) as job:
    splits = Splits(job.read(Story)) if job.setup.trains else None
    labels = Manifest.load(job.model).architecture.labels
    if any(story.coded for story in job.read(Story)):
        metrics = evaluate(job.read(Story), job.read(Graph), job.read(Labelling), labels, splits)
    else:
        metrics = METRICS.empty_table()
    write_table(Path(job.output.metrics), metrics, job.provenance)
