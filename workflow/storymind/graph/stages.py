from storymind.core.records import Graph
from storymind.core.stage import Stage

Stage(
    "graph",
    "graph.run:build_graphs",
    needs=("characters", "annotate"),
    provides=Graph,
    settings={"relations": "relations"},
    title="Building graphs",
)
