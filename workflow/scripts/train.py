from storymind.dag.job import current_job
from storymind.records import Embedding, Graph, Story
from storymind.train.examples import Splits, embedded_examples
from storymind.train.heads import train

with current_job(globals()) as job, job.output_folder() as folder:
    examples = embedded_examples(
        job.read(Story), job.read(Graph), job.read(Embedding), job.labels, Splits(job.read(Story))
    )
    train(examples, job.start, job.config.train, job.runtime(), job.checkpoint, folder)
