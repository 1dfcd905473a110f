import torch

from storymind.dag.job import current_job
from storymind.records import Embedding, Graph, Story
from storymind.train.examples import Splits, embedded_examples
from storymind.train.potentials import train_potentials

with current_job(globals()) as job, job.output_folder() as folder:
    examples = embedded_examples(
        job.read(Story), job.read(Graph), job.read(Embedding), job.labels, Splits(job.read(Story))
    )
    torch.set_num_threads(job.threads)
    train_potentials(examples, job.model, job.config.potentials, job.config.infer, job.checkpoint, folder)
