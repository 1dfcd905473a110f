from storymind.dag.job import current_job
from storymind.pretrain.teaching import teach
from storymind.records import Graph, Scores

with current_job(globals()) as job:
    job.write(Scores, teach(job.read(Graph), job.model, job.runtime(), job.cache))
