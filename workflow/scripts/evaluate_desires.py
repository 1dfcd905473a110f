from pathlib import Path

from storymind.dag.job import current_job
from storymind.desires.scoring import evaluate_desires
from storymind.records import Desires, Graph, Story, Verdicts
from storymind.storage import write_table

with current_job(globals()) as job:
    metrics = evaluate_desires(job.read(Story), job.read(Graph), job.read(Desires), job.read(Verdicts))
    write_table(Path(job.output.metrics), metrics, job.provenance)
