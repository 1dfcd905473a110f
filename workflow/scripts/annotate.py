from storymind.annotate.stage import annotate
from storymind.dag.job import current_job
from storymind.records import Annotation, Story

with current_job(globals()) as job:
    job.write(Annotation, annotate(job.read(Story), job.config.annotate, job.cache, job.threads))
