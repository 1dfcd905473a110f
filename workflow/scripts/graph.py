from storymind.dag.job import current_job
from storymind.graph.aliases import load_aliases
from storymind.graph.people import load_people
from storymind.graph.stage import build_graphs
from storymind.records import Annotation, Graph, Story

with current_job(globals()) as job:
    people, aliases = load_people(job.config.graph.people), load_aliases(job.config.graph.aliases)
    job.write(
        Graph, build_graphs(job.read(Story), job.read(Annotation), people, job.setup.relations, aliases)
    )
