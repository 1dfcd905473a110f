from storymind.core.records import Cast, Reading
from storymind.core.stage import ENCODING, MODEL, Stage

Stage(
    "tune_reader",
    "characters.training.run:train_reader",
    settings={
        "corpora": "reader_corpora",
        "encoder": "characters.encoder",
        "start": "reader_start",
        "schedule": "characters.tune",
        "people": "graph.people",
        "runtime": "runtime",
    },
    parts=MODEL,
    libraries=ENCODING,
)
Stage(
    "read",
    "characters.read:read",
    needs=("layout",),
    provides=Reading,
    settings={"model": "stored_reader", "encoder": "reader_encoder", "runtime": "runtime"},
    libraries=ENCODING,
    title="Following who is who",
)
Stage(
    "characters",
    "characters.run:find_casts",
    needs=("layout", "annotate", "read"),
    provides=Cast,
    settings={"people": "graph.people", "aliases": "graph.aliases"},
    libraries=("vadersentiment",),
    check="characters.run:check",
    title="Finding characters",
)
