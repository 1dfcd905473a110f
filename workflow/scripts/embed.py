from storymind.dag.job import current_job
from storymind.embed import embed, embed_with
from storymind.model.start import fitting_adapter
from storymind.records import Embedding, Graph

with current_job(globals()) as job:
    graphs, runtime, cache = job.read(Graph), job.runtime(), job.cache
    if job.setup.trains and not job.input.model:  # the encoder stays as it starts
        adapter = fitting_adapter(job.setup.encoder, job.setup.start)
        job.write(Embedding, embed_with(graphs, job.setup.encoder, {}, adapter, runtime, cache))
    else:
        job.write(Embedding, embed(graphs, job.model, runtime, cache))
