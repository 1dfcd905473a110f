from storymind.dag.job import current_job
from storymind.model.manifest import Architecture
from storymind.model.runtime import Runtime
from storymind.records import Graph, Story
from storymind.train.examples import Splits, examples_of, label_sets_of
from storymind.train.tune import tune

with current_job(globals()) as job, job.output_folder() as folder:
    config = job.config
    labels = label_sets_of(job.read(Story), job.setup.expected_labels)
    architecture = Architecture(
        encoder=config.encoder, network=config.network, labels=labels, relations=job.setup.relations
    )
    splits = Splits(job.read(Story))
    stories = zip(job.read(Story), job.read(Graph), strict=True)
    examples = (example for story, graph in stories for example in examples_of(story, graph, labels, splits))
    runtime = Runtime.choose(config.device, config.precision, job.threads)
    tune(examples, architecture, job.setup.start, config.tune, runtime, job.checkpoint, folder)
