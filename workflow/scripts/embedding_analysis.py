from pathlib import Path

from storymind.dag.job import current_job
from storymind.experiments.embeddings import analyse, embed_events, find_events
from storymind.records import Annotation, Graph, Story
from storymind.storage import write_table
from storymind.train.examples import Splits

with current_job(globals()) as job:
    task = next(iter(job.labels))
    events = find_events(
        job.read(Story), job.read(Annotation), job.read(Graph), task, Splits(job.read(Story))
    )
    table = analyse(events, embed_events(events, job.model, job.runtime()))
    write_table(Path(job.output.analysis), table, job.provenance)
