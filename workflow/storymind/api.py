"""The DAG's stages in one process, for Python programs."""

import itertools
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
from storymind.ingest.stories import checked, read_stories, stories_of_table
from storymind.ingest.table import table_of
from storymind.ingest.text import tidy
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
    text_column: str | None = None,
    id_column: str | None = None,
    model: str | Path | None = None,
    config: Mapping[str, Any] | None = None,
) -> Result:
    """Analyses a story, a list of them (numbered from 1), a mapping from ids to them, a table or a `Path`.

    `config` changes settings of `config.yaml`. Nothing is written to disk, and CoreNLP and the
    encoders stay loaded for the next call.
    """
    columns = {
        name: value for name, value in (("text_column", text_column), ("id_column", id_column)) if value
    }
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
    settings, labels = setup.config.ingest, setup.expected_labels
    if isinstance(texts, Path):
        return read_stories(find_sources([str(texts.expanduser().absolute())], {}), settings, labels)
    if isinstance(texts, pd.DataFrame):
        table = texts.reset_index() if texts.index.name not in (None, *texts.columns) else texts
        rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
        stories = stories_of_table(
            table_of(Path("the DataFrame"), [list(map(str, table.columns)), *rows], None), settings, labels
        )
        return checked(stories, settings)
    named = (
        texts.items()
        if isinstance(texts, Mapping)
        else enumerate([texts] if isinstance(texts, str) else texts, 1)
    )
    return checked(itertools.starmap(_story, named), settings)


def _story(story_id: object, text: object) -> Story:
    if pd.isna(text) is True:  # an empty cell of a column
        text = ""
    if not isinstance(text, str):
        raise TypeError(f"story {story_id} is a {type(text).__name__}, but must be a string")
    return Story(str(story_id), tidy(text))
