from storymind.dag.job import current_job
from storymind.desires.find import find_desires
from storymind.desires.patterns import load_patterns
from storymind.records import Annotation, Desires, Graph, Story

with current_job(globals()) as job:
    patterns = load_patterns(job.config.desires.patterns)
    job.write(Desires, find_desires(job.read(Story), job.read(Annotation), job.read(Graph), patterns))
