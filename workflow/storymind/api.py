"""The DAG's stages in one process, for Python programs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from storymind.annotate.stage import annotate
from storymind.cache import StoryCache
from storymind.config import load_config
from storymind.desires.find import find_desires
from storymind.desires.judge import judge
from storymind.desires.patterns import load_patterns
from storymind.embed import embed
from storymind.graph.people import load_people
from storymind.graph.stage import build_graphs
from storymind.infer.stage import infer
from storymind.ingest.stories import checked
from storymind.ingest.text import unix_newlines
from storymind.model.runtime import Runtime
from storymind.predict import predict
from storymind.records import Story
from storymind.report.tables import Analysis, Tables
from storymind.setup import Setup

ANNOTATION_THREADS = 2


class Result(dict[str, pd.DataFrame]):
    """The output tables by name, as `result["states"]` or `result.states`."""

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def analyze(
    texts: str | Iterable[str] | Mapping[str, str],
    *,
    model: str | Path | None = None,
    config: Mapping[str, Any] | None = None,
) -> Result:
    """Analyses one story, a list of them (numbered from 1), or a mapping from ids to them.

    `config` changes settings of `config.yaml`. Nothing is written to disk, and CoreNLP and the
    encoders stay loaded for the next call.
    """
    if isinstance(texts, pd.DataFrame):
        raise TypeError(
            'give the column that holds the stories, such as table["text"], and not the whole table'
        )
    named = (
        texts.items()
        if isinstance(texts, Mapping)
        else enumerate([texts] if isinstance(texts, str) else texts, 1)
    )
    stories = list(checked(_story(story_id, text) for story_id, text in named))
    settings = load_config(config or {}, {"mode": "analyze"} | ({"model": str(model)} if model else {}))
    setup = Setup(settings)
    no_cache = StoryCache()

    annotations = list(annotate(stories, settings.annotate, no_cache, ANNOTATION_THREADS))
    graphs = list(build_graphs(stories, annotations, load_people(settings.graph.people), setup.relations))
    runtime = Runtime.choose(settings.device, settings.precision)
    scores = list(predict(graphs, embed(graphs, setup.model, runtime, no_cache), setup.model))
    labellings = infer(graphs, scores, setup.manifest, settings.infer)
    desires = list(find_desires(stories, annotations, graphs, load_patterns(settings.desires.patterns)))
    verdicts = judge(
        stories, graphs, desires, setup.judge, (settings.device, settings.precision, None), no_cache
    )

    tables = Tables(setup.manifest.architecture.labels, stories)
    rows = list(map(tables.rows, map(Analysis, stories, graphs, scores, labellings, desires, verdicts)))
    return Result(
        (name, pa.Table.from_pylist([row for of_story in rows for row in of_story[name]], schema).to_pandas())
        for name, schema in tables.schemas.items()
    )


def _story(story_id: object, text: object) -> Story:
    if not isinstance(text, str):
        raise TypeError(f"story {story_id} is a {type(text).__name__}, but must be a string")
    return Story(str(story_id), unix_newlines(text))
