from storymind.dag.job import current_job
from storymind.desires.judge import judge
from storymind.records import Desires, Graph, Story, Verdicts

with current_job(globals()) as job:
    records = job.read(Story), job.read(Graph), job.read(Desires)
    job.write(Verdicts, judge(*records, job.judge, job.runtime(), job.cache))
