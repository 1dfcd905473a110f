from storymind.dag.job import current_job
from storymind.records import Graph, Story
from storymind.train.examples import Splits, label_sets_of, labelled_examples
from storymind.train.joint import JointModel
from storymind.train.tune import tune

with current_job(globals()) as job, job.output_folder() as folder:
    teacher = job.config.teacher
    labels = label_sets_of(job.read(Story), job.setup.expected_labels)
    model = JointModel(
        job.setup.architecture(labels, teacher.encoder), None, job.runtime(), teacher.tune.seed
    )
    examples = labelled_examples(job.read(Story), job.read(Graph), labels, Splits(job.read(Story)))
    tune(model, examples, teacher.tune, job.checkpoint, job.rule)
    model.save(folder)
