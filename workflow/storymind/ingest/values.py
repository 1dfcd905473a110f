"""Stories that a Python program hands over: strings, a path, a mapping, a Series or a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from storymind.core.records import Story
from storymind.core.text import tidy
from storymind.ingest.grids import Grid
from storymind.ingest.sources import find_sources
from storymind.ingest.stories import Reader
from storymind.ingest.table import Table


def read_values(texts: Any, reader: Reader) -> Iterator[Story]:
    if isinstance(texts, Path):
        return reader.read(find_sources([str(texts.expanduser().absolute())], {}))
    if isinstance(texts, str):
        return reader.checked([Story("1", tidy(texts))])
    if isinstance(texts, pd.DataFrame):
        return reader.checked(_of_frame(texts, reader))
    named: Iterable[tuple[object, object]] = enumerate(texts, 1)
    if isinstance(texts, Mapping) or (isinstance(texts, pd.Series) and _is_own(texts.index)):
        named = zip(map(_id, texts.keys()), (text for _, text in texts.items()), strict=True)
    return reader.checked(_story(*pair) for pair in named)


def _is_own(index: pd.Index) -> bool:
    """Whether an index says more than the rows' order, and tells them apart."""
    return index.is_unique and (any(index.names) or not index.equals(pd.RangeIndex(len(index))))


def _id(key: object) -> str:
    return "/".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _of_frame(frame: pd.DataFrame, reader: Reader) -> Iterator[Story]:
    index = frame.index
    is_named = any(index.names) and not set(index.names) & set(frame.columns)
    whole = frame.reset_index() if is_named else frame
    rows = whole.astype(object).where(whole.notna(), None).itertuples(index=False)
    table = Table(Grid.of(Path("the DataFrame"), [list(map(str, whole.columns)), *rows], is_typed=True))
    names_rows = _is_own(index) and (any(index.names) or not pd.api.types.is_integer_dtype(index))
    for story in reader.of_table(table):
        if names_rows and not table.reading.id_columns:
            story.story_id = _id(index[int(story.story_id) + len(table.header.rows) - 2])
        yield story


def _story(story_id: object, text: object) -> Story:
    if pd.isna(text) is True:  # an empty cell of a column
        text = ""
    if not isinstance(text, str):
        raise TypeError(f"story {story_id} is a {type(text).__name__}, but must be a string")
    return Story(str(story_id), tidy(text), is_row=True)
