import torch

from storymind.dag.job import current_job
from storymind.predict import predict
from storymind.records import Embedding, Graph, Scores

with current_job(globals()) as job:
    torch.set_num_threads(job.threads)
    job.write(Scores, predict(job.read(Graph), job.read(Embedding), job.model))
