from pathlib import Path

from storymind.dag.job import current_job
from storymind.desires.baselines.features import describe_desires
from storymind.desires.baselines.lexicons import Lexicons
from storymind.records import Annotation, DesireFeatures, Desires, Graph, Story
from storymind.storage import write_records

with current_job(globals()) as job:
    lexicons = Lexicons(job.setup.lexicon("wordnet"), job.setup.lexicon("connotation"), job.config)
    rows = describe_desires(
        job.read(Story), job.read(Annotation), job.read(Graph), job.read(Desires), lexicons
    )
    write_records(Path(job.output.features), DesireFeatures, rows, job.provenance)
