from storymind.dag.job import current_job
from storymind.model.start import Start
from storymind.records import Graph, Story
from storymind.train.examples import Splits, labelled_examples
from storymind.train.joint import JointModel
from storymind.train.tune import tune

with current_job(globals()) as job, job.output_folder() as folder:
    teacher = job.config.teacher
    start = Start.inheriting(job.setup.architecture(job.labels, teacher.encoder), None)
    model = JointModel(start, job.runtime(), teacher.tune.seed)
    examples = labelled_examples(job.read(Story), job.read(Graph), job.labels, Splits(job.read(Story)))
    tune(model, examples, teacher.tune, job.checkpoint, job.rule)
    model.save(folder)
