from storymind.dag.job import current_job
from storymind.model.manifest import Manifest
from storymind.records import Graph, Scores
from storymind.train.joint import JointModel
from storymind.train.teaching import taught_examples
from storymind.train.tune import tune

with current_job(globals()) as job, job.output_folder() as folder:
    teacher = Manifest.load(job.model)
    architecture = job.setup.architecture(teacher.architecture.labels)
    model = JointModel(architecture, job.setup.start, job.runtime(), job.config.pretrain.seed)
    model.manifest.training["teacher"] = teacher.training["teacher"] | {
        "encoder": teacher.architecture.encoder.name
    }
    tune(
        model,
        taught_examples(job.read(Graph), job.read(Scores)),
        job.config.pretrain,
        job.checkpoint,
        job.rule,
    )
    model.save(folder)
