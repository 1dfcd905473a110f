from storymind.cache import StoryCache
from storymind.dag.job import current_job
from storymind.embed import embed
from storymind.model.runtime import Runtime
from storymind.records import Embedding, Graph

with current_job(globals()) as job:
    runtime = Runtime.choose(job.config.device, job.config.precision, job.threads)
    job.write(Embedding, embed(job.read(Graph), job.model, runtime, StoryCache(job.cache)))
