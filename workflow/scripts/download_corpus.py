from storymind.dag.job import current_job
from storymind.ingest.download import download_corpus

with current_job(globals()) as (job, pipeline):
    download_corpus(job.params.corpus, pipeline.resolved.corpora[job.params.corpus])
