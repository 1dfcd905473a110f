from storymind.cache import StoryCache
from storymind.dag.job import current_job
from storymind.desires.judge import judge
from storymind.records import Desires, Graph, Story, Verdicts

with current_job(globals()) as job:
    hardware = job.config.device, job.config.precision, job.threads
    records = job.read(Story), job.read(Graph), job.read(Desires)
    job.write(Verdicts, judge(*records, job.judge, hardware, StoryCache(job.cache)))
