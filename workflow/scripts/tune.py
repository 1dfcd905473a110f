from storymind.dag.job import current_job
from storymind.records import Graph, Story
from storymind.train.examples import Splits, label_sets_of, labelled_examples
from storymind.train.joint import JointModel
from storymind.train.tune import tune

with current_job(globals()) as job, job.output_folder() as folder:
    start = job.model if job.setup.pretrains else job.setup.start
    labels = label_sets_of(job.read(Story), job.setup.expected_labels)
    model = JointModel(job.setup.architecture(labels), start, job.runtime(), job.config.tune.seed)
    examples = labelled_examples(job.read(Story), job.read(Graph), labels, Splits(job.read(Story)))
    tune(model, examples, job.config.tune, job.checkpoint, job.rule)
    model.save(folder)
