from pathlib import Path

from storymind.dag.job import current_job
from storymind.desires.baselines.systems import Material, out_of_fold
from storymind.records import DesireFeatures, Embedding, Graph
from storymind.storage import write_table

with current_job(globals()) as job:
    output = Path(job.output.predictions)
    embedded = zip(job.read(Graph), job.read(Embedding), strict=True)
    material = Material(list(job.read(DesireFeatures)), embedded, job.config.baselines, job.runtime())
    write_table(
        output, out_of_fold(output.stem, material, output.with_suffix(".checkpoints")), job.provenance
    )
