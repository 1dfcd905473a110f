from pathlib import Path

from storymind.dag.job import current_job
from storymind.desires.baselines.comparison import compare, rank_features
from storymind.records import DesireFeatures, Verdicts
from storymind.report.writer import write_both
from storymind.storage import open_parquet

with current_job(globals()) as job, job.output_folder() as folder:
    rows = list(job.read(DesireFeatures))
    predictions = [
        row for path in job.input.predictions for row in open_parquet(Path(path)).read().to_pylist()
    ]
    write_both(folder / "desire_systems", compare(rows, predictions, job.read(Verdicts)), job.provenance)
    write_both(folder / "desire_features", rank_features(rows), job.provenance)
