from pathlib import Path

from storymind.config import load_config
from storymind.dag.job import current_job
from storymind.ingest.shards import write_shards
from storymind.ingest.stories import Reader
from storymind.ingest.unlabelled import unseen_stories
from storymind.records import Story

with current_job(globals()) as job:
    settings = load_config().ingest
    stories = Reader(settings, {}).read(job.setup.unlabelled_sources)
    stories = unseen_stories(stories, job.read(Story), job.config.pretrain.stories)
    write_shards(stories, [Path(folder) for folder in job.output.stories], job.provenance)
