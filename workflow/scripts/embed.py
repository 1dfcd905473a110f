from storymind.cache import StoryCache
from storymind.dag.job import current_job
from storymind.embed import embed
from storymind.records import Embedding, Graph

with current_job(globals()) as job:
    job.write(Embedding, embed(job.read(Graph), job.model, job.runtime(), StoryCache(job.cache)))
