"""Public corpora, fetched from their official addresses."""

from pathlib import Path

import pooch

from storymind.config import Corpus
from storymind.core.errors import StorymindError
from storymind.ingest.sources import download_path


def download_corpus(name: str, corpus: Corpus) -> Path:
    path = download_path(name, corpus)
    try:
        pooch.retrieve(corpus.url, corpus.sha256, fname=path.name, path=path.parent)
    except (OSError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise StorymindError(
            f"cannot download {corpus.url} ({reason}); set corpora.{name}.path to a copy"
        ) from error
    return path
