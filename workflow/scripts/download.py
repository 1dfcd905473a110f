from storymind.dag.job import current_job
from storymind.ingest.download import download_corpus

with current_job(globals()) as job:
    download_corpus(job.params.corpus, job.config.corpora[job.params.corpus])
