from pathlib import Path

from storymind.dag.job import current_job
from storymind.desires.scoring import evaluate_desires
from storymind.evaluate import evaluate
from storymind.model.manifest import Manifest
from storymind.records import Desires, Graph, Labelling, Story, Verdicts
from storymind.storage import write_table
from storymind.train.examples import Splits

with current_job(globals()) as job:
    splits = Splits(job.read(Story)) if job.setup.trains else None
    labels = Manifest.load(job.model).architecture.labels
    metrics = evaluate(job.read(Story), job.read(Graph), job.read(Labelling), labels, splits)
    write_table(Path(job.output.metrics), metrics, job.provenance)
    metrics = evaluate_desires(job.read(Story), job.read(Graph), job.read(Desires), job.read(Verdicts))
    write_table(Path(job.output.desire_metrics), metrics, job.provenance)
