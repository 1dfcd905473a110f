from storymind.dag.job import current_job
from storymind.infer.stage import infer
from storymind.model.manifest import Manifest
from storymind.records import Graph, Labelling, Scores

with current_job(globals()) as job:
    job.write(Labelling, infer(job.read(Graph), job.read(Scores), Manifest.load(job.model), job.config.infer))
