from storymind.dag.job import current_job
from storymind.model.manifest import Manifest
from storymind.records import Embedding, Graph, Story
from storymind.train.examples import Splits, examples_of
from storymind.train.heads import train

with current_job(globals()) as job, job.output_folder() as folder:
    labels, splits = Manifest.load(job.model).architecture.labels, Splits(job.read(Story))
    examples = (
        (example, embedding.vectors[example.rows])
        for story, graph, embedding in zip(job.read(Story), job.read(Graph), job.read(Embedding), strict=True)
        for example in examples_of(story, graph, labels, splits)
    )
    train(examples, job.model, job.config.train, job.runtime(), job.checkpoint, folder)
