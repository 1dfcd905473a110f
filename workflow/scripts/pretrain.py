from storymind.dag.job import current_job
from storymind.model.manifest import Manifest
from storymind.model.start import Start
from storymind.pretrain.teaching import taught_examples
from storymind.records import Graph, Scores
from storymind.train.joint import JointModel
from storymind.train.tune import tune

with current_job(globals()) as job, job.output_folder() as folder:
    teachers = list(map(Manifest.load, job.input.teachers))
    start = Start.inheriting(job.setup.architecture(teachers[0].architecture.labels), job.setup.start)
    start.manifest.training["teachers"] = [
        teacher.training["teacher"] | {"encoder": teacher.architecture.encoder.name} for teacher in teachers
    ]
    model = JointModel(start, job.runtime(), job.config.pretrain.seed)
    tune(
        model,
        taught_examples(list(job.read(Graph)), job.read(Scores)),
        job.config.pretrain,
        job.checkpoint,
        job.rule,
    )
    model.save(folder)
