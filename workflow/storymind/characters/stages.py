from storymind.core.records import Cast
from storymind.core.stage import Stage

Stage(
    "characters",
    "characters.run:find_casts",
    needs=("layout", "annotate"),
    provides=Cast,
    settings={"people": "graph.people", "aliases": "graph.aliases"},
    libraries=("vadersentiment",),
    check="characters.run:check",
    title="Finding characters",
)
