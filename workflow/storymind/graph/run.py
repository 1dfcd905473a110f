"""The narrative graphs (Lee et al., 2021, section 3.3)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from storymind.annotate.syntax import Parse
from storymind.core.records import Annotation, Cast, Edge, Graph, Node
from storymind.graph.discourse import discourse_relation
from storymind.graph.relations import CNEXT, NEXT, Relations
from storymind.graph.successions import successions


def build_graphs(
    casts: Iterable[Cast], annotations: Iterable[Annotation], relations: Relations
) -> Iterator[Graph]:
    for cast, annotation in zip(casts, annotations, strict=True):
        parse = Parse(annotation)
        discourse = {
            number: discourse_relation(parse, number, relations.connectives) for number in parse.sentences
        }
        edges = [edge for edge in link_nodes(cast.nodes, discourse) if edge.relation in relations.names]
        yield Graph(
            cast.story_id, cast.skipped, cast.sentences, cast.characters, cast.nodes, edges, cast.stretches
        )


def link_nodes(nodes: list[Node], discourse: Mapping[int, str | None]) -> Iterator[Edge]:
    """`nodes` are in reading order; `discourse` ties a sentence, by its number, to the one before."""
    in_sentence: dict[int, list[int]] = defaultdict(list)
    for source, target in successions(nodes):
        yield Edge(source, target, CNEXT)
    for target, node in enumerate(nodes):
        in_sentence[node.sentence_number].append(target)
        for source in in_sentence[node.sentence_number - 1]:
            yield Edge(source, target, NEXT)
            if relation := discourse.get(node.sentence_number):
                yield Edge(source, target, relation)
