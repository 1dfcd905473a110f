from storymind.dag.job import current_job
from storymind.desires.gold import cases_of
from storymind.desires.train import train_judge
from storymind.records import Desires, Graph, Story

with current_job(globals()) as job, job.output_folder() as folder:
    cases = cases_of(job.read(Story), job.read(Graph), job.read(Desires))
    train_judge(cases, job.config.desires, job.setup.judge_start, job.runtime(), job.checkpoint, folder)
