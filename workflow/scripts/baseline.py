from pathlib import Path

import torch

from storymind.dag.job import current_job
from storymind.evaluate import evaluate
from storymind.experiments.baselines import baseline_labellings
from storymind.records import Graph, Story
from storymind.storage import write_table
from storymind.train.examples import Splits, labelled_examples

with current_job(globals()) as job:
    torch.set_num_threads(job.threads)
    output, stories, graphs = Path(job.output.metrics), list(job.read(Story)), list(job.read(Graph))
    splits = Splits(stories)
    examples = list(labelled_examples(stories, graphs, job.labels, splits))
    labellings = baseline_labellings(output.stem, graphs, examples, job.labels, job.config, job.checkpoint)
    write_table(output, evaluate(stories, graphs, labellings, job.labels, splits), job.provenance)
