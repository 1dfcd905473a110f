"""What `storymind.analyze` returns."""

import functools
import html
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from storymind.characters.aliases import load_aliases
from storymind.config import Report as ReportSettings
from storymind.core.errors import StorymindError, suggest
from storymind.core.records import Embedding
from storymind.report.analysis import Analysis, analyses_of
from storymind.report.page import Report
from storymind.report.tables import Tables
from storymind.states.manifest import Manifest

if TYPE_CHECKING:
    import networkx


class Result(dict[str, pd.DataFrame]):
    """The output tables by name, as `result["states"]` or `result.states`. A notebook shows the report."""

    def __init__(
        self,
        records: list[list[Any]],
        embeddings: list[Embedding],
        model: Path,
        judge: Path,
        aliases: str | None,
        settings: ReportSettings,
    ) -> None:
        analyses = list(analyses_of(records, settings.text))
        self._tables = Tables(model, (analysis.story for analysis in analyses))
        self._analyses = {analysis.story.story_id: analysis for analysis in analyses}
        self._vectors = {embedding.story_id: embedding.vectors for embedding in embeddings}
        self._report = functools.partial(Report, model, judge, settings.title, len(analyses) > 1, None)
        self._relations = Manifest.load(model).architecture.relations.names
        matched = {one.entry for analysis in analyses for one in analysis.cast.corrections}
        if unmatched := load_aliases(aliases).unmatched(matched):
            warnings.warn(f"entries of {aliases} matched nothing: {'; '.join(unmatched)}", stacklevel=4)
        rows = list(map(self._tables.rows, analyses))
        for name, schema in self._tables.schemas.items():
            self[name] = pa.Table.from_pylist(
                [row for of_story in rows for row in of_story[name]], schema
            ).to_pandas()

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def to_html(self) -> str:
        """The report, as one page."""
        report = self._report()
        for analysis in self._analyses.values():
            report.add(analysis)
        return "".join(report.page({}, {}))

    def save_report(self, path: str | Path) -> None:
        Path(path).write_text(self.to_html(), encoding="utf-8")

    def _repr_html_(self) -> str:
        page = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" width="100%" height="700" srcdoc="{page}"></iframe>'

    def to_networkx(self, story_id: object = None) -> "networkx.MultiDiGraph":
        """Node `i` has the story's row `i` of `states` as its attributes; an edge has its `relation`."""
        import networkx

        analysis = self._story(story_id)
        graph = networkx.MultiDiGraph(story_id=analysis.story.story_id)
        graph.add_nodes_from(enumerate(self._tables.rows(analysis)["states"]))
        graph.add_edges_from(
            (edge.source, edge.target, {"relation": edge.relation}) for edge in analysis.graph.edges
        )
        return graph

    def to_pyg(self, story_id: object = None) -> Any:
        """A PyTorch Geometric `Data`: `x` is the encoder's vectors, and `edge_type` indexes `relations`."""
        import torch

        from storymind.states.convolution import edge_tensor, geometric

        analysis = self._story(story_id)
        graph, relations = analysis.graph, self._relations
        edges = edge_tensor([graph], relations, both_ways=False)
        return geometric().data.Data(
            x=torch.tensor(self._vectors[graph.story_id]),
            edge_index=edges[:2].contiguous(),
            edge_type=edges[2].contiguous(),
            relations=relations,
            probabilities=torch.tensor(analysis.scores.logits).sigmoid(),
            sentence_number=torch.tensor([node.sentence_number for node in graph.nodes]),
            character_id=torch.tensor([node.character_id for node in graph.nodes]),
        )

    def _story(self, story_id: object) -> Analysis:
        if story_id is None and len(self._analyses) > 1:
            raise StorymindError("there are several stories; give the id of one")
        name = next(iter(self._analyses)) if story_id is None else str(story_id)
        if name not in self._analyses:
            raise StorymindError(f"no story '{name}'; {suggest(name, list(self._analyses)[:20])}")
        if reason := self._analyses[name].graph.skipped:
            raise StorymindError(f"story '{name}' was skipped: {reason}")
        return self._analyses[name]
