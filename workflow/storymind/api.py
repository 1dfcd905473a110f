"""The DAG's stages in one process, for Python programs."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from storymind.annotate.stage import annotate
from storymind.cache import StoryCache
from storymind.config import load_config
from storymind.desires.find import find_desires
from storymind.desires.judge import judge, keep_loaded
from storymind.desires.patterns import load_patterns
from storymind.embed import embed
from storymind.graph.aliases import load_aliases
from storymind.graph.people import load_people
from storymind.graph.stage import build_graphs
from storymind.infer.stage import infer
from storymind.ingest.sources import find_sources
from storymind.ingest.stories import Reader
from storymind.ingest.values import read_values
from storymind.model.runtime import Runtime
from storymind.parallel import MAX_THREADS, usable_cores
from storymind.predict import predict
from storymind.records import Story
from storymind.report.analysis import Analysis
from storymind.result import Result
from storymind.setup import Setup

Texts: TypeAlias = str | Path | pd.DataFrame | Iterable[str] | Mapping[Any, str]


def analyze(
    texts: Texts,
    *,
    text_column: str | list[str] | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    model: str | Path | None = None,
    config: Mapping[str, Any] | None = None,
) -> Result:
    """Analyses a story, a list of them (numbered from 1), a mapping from ids to them, a table or a `Path`.

    `config` changes settings of `config.yaml`. Nothing is written to disk, and CoreNLP and the
    encoders stay loaded for the next call.
    """
    given = {"text_column": text_column, "id_column": id_column, "sheet": sheet}
    columns = {name: value for name, value in given.items() if value is not None}
    settings = load_config(
        config or {}, {"mode": "analyze", "ingest": columns}, {"model": str(model)} if model else {}
    )
    setup = Setup(settings)
    stories = list(_stories(texts, setup))
    no_cache, cores = StoryCache(), min(usable_cores(), MAX_THREADS)

    annotations = list(annotate(stories, settings.annotate, no_cache, cores))
    people, aliases = load_people(settings.graph.people), load_aliases(settings.graph.aliases)
    graphs = list(build_graphs(stories, annotations, people, setup.relations, aliases))
    runtime = Runtime.choose(settings.device, settings.precision)
    embeddings = list(embed(graphs, setup.model, runtime, no_cache))
    scores = list(predict(graphs, embeddings, setup.model))
    labellings = infer(graphs, scores, setup.manifest, settings.infer)
    desires = list(find_desires(stories, annotations, graphs, load_patterns(settings.desires.patterns)))
    keep_loaded(setup.judge, runtime)  # or a later call would wait for it, if this one has no desire
    verdicts = judge(stories, graphs, desires, setup.judge, runtime, no_cache)

    analyses = map(Analysis.of, stories, graphs, scores, labellings, desires, verdicts)
    return Result(
        list(analyses if settings.report.text else map(Analysis.without_text, analyses)), embeddings, setup
    )


def _stories(texts: Texts, setup: Setup) -> Iterator[Story]:
    reader = Reader(setup.config.ingest, setup.expected_labels)
    if isinstance(texts, Path):
        return reader.read(find_sources([str(texts.expanduser().absolute())], {}))
    return read_values(texts, reader)
