from pathlib import Path

from storymind.dag.job import current_job
from storymind.ingest.shards import write_shards
from storymind.ingest.stories import read_stories
from storymind.ingest.unlabelled import unseen_stories
from storymind.records import Story

with current_job(globals()) as job:
    settings = job.config.ingest.model_copy(
        update=dict.fromkeys(("text_column", "id_column", "metadata", "limit"))
    )
    stories = read_stories(job.setup.unlabelled_sources, settings, {})
    stories = unseen_stories(stories, job.read(Story), job.config.pretrain.stories)
    write_shards(stories, [Path(folder) for folder in job.output.stories], job.provenance)
