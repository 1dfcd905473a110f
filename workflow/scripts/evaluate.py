from pathlib import Path

from storymind.dag.job import current_job
from storymind.evaluate import evaluate
from storymind.model.manifest import Manifest
from storymind.records import Graph, Labelling, Story
from storymind.storage import write_table
from storymind.train.examples import Splits

with current_job(globals()) as job:
    splits = Splits(job.read(Story)) if job.setup.trains else None
    labels = Manifest.load(job.model).architecture.labels
    is_labelled = any(state.coded for story in job.read(Story) for state in story.states)
    records = (job.read(Story), job.read(Graph), job.read(Labelling)) if is_labelled else ((), (), ())
    metrics = evaluate(*records, labels, splits)
    write_table(Path(job.output.metrics), metrics, job.provenance)
