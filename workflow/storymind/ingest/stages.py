from storymind.core.records import Story
from storymind.core.stage import Stage

Stage(
    "ingest",
    "ingest.run:ingest",
    provides=Story,
    splits=True,
    settings={
        "sources": "sources",
        "settings": "reading",
        "unlike": "labelled_input",
        "labels": "expected_labels",
        "reads_codes": "reads_codes",
        "shards": "shard_names",
    },
    libraries=(
        "charset-normalizer",
        "python-calamine",
        "mammoth",
        "beautifulsoup4",
        "pypdfium2",
        "webvtt-py",
    ),
)
Stage(
    "layout",
    "ingest.layout.run:lay_out_all",
    needs=("ingest",),
    provides=Story,
    settings={"collection": "layout.collection"},
    libraries=("markdown-it-py",),
    title="Finding chapters",
)
