from dataclasses import asdict
from pathlib import Path

from storymind.dag.job import current_job
from storymind.files import write_json
from storymind.ingest.shards import write_shards
from storymind.ingest.stories import Reader

with current_job(globals()) as job:
    reader = Reader(job.config.ingest, job.setup.expected_labels, job.config.mode != "analyze")
    write_shards(reader.read(job.setup.sources), list(map(Path, job.output.stories)), job.provenance)
    write_json(Path(job.output.tables), {place: asdict(table) for place, table in reader.tables.items()})
