from pathlib import Path

from storymind.dag.job import current_job
from storymind.ingest.shards import write_shards
from storymind.ingest.stories import read_stories

with current_job(globals()) as job:
    stories = read_stories(job.setup.sources, job.config.ingest, job.setup.expected_labels)
    write_shards(stories, [Path(folder) for folder in job.output.stories], job.provenance)
