"""Needs stories and their annotations; provides the narrative graphs (Lee et al., 2021, section 3.3)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from storymind.graph.aliases import Aliases
from storymind.graph.cast import find_entities
from storymind.graph.chains import successions
from storymind.graph.characters import found_cast, given_cast, proper_words
from storymind.graph.discourse import discourse_relation
from storymind.graph.memory import Entity
from storymind.graph.people import People
from storymind.graph.relations import CNEXT, NEXT, Relations
from storymind.graph.syntax import Parse
from storymind.graph.writer import writers_sentences
from storymind.records import Annotation, Edge, Graph, Mention, Node, Story


def build_graphs(
    stories: Iterable[Story],
    annotations: Iterable[Annotation],
    people: People,
    relations: Relations,
    aliases: Aliases,
) -> Iterator[Graph]:
    for story, annotation in zip(stories, annotations, strict=True):
        yield build_graph(story, annotation, people, relations, aliases.of(story.story_id))


def build_graph(
    story: Story,
    annotation: Annotation,
    people: People,
    relations: Relations,
    aliases: Mapping[str, str] | None = None,
) -> Graph:
    if annotation.skipped:
        return Graph(story.story_id, annotation.skipped)
    parse = Parse(annotation)
    aliases = {} if story.cast_is_given else aliases or {}
    given_names = list(dict.fromkeys(state.character for state in story.states))
    entities = find_entities(annotation, parse, people, proper_words(given_names), aliases)
    written = {} if story.cast_is_given else writers_sentences(parse, entities)
    if written and not any(entity.is_narrator for entity in entities):
        entities.insert(0, Entity(is_narrator=True))
    cast = (
        given_cast(given_names, entities, parse)
        if story.cast_is_given
        else found_cast(entities, parse, aliases)
    )
    mentions = [
        Mention(
            character.character_id,
            parse.tokens[p.head].sentence_number,
            parse.tokens[p.first].start,
            parse.tokens[p.last].end,
            p.head,
        )
        for character, phrases in cast
        for p in phrases
    ]
    mentions.sort(key=lambda mention: (mention.start, mention.end, mention.character_id))
    if story.cast_is_given:
        ids = {character.name: character.character_id for character, _ in cast}
        present = {(state.sentence_number, ids[state.character]): True for state in story.states}
    else:
        narrators = [one.character_id for one, _ in cast if one.is_narrator]
        present = {(number, one): appears for one in narrators for number, appears in written.items()}
        present |= {(mention.sentence_number, mention.character_id): True for mention in mentions}
    nodes = [Node(*pair, present[pair]) for pair in sorted(present)]
    discourse = {
        number: discourse_relation(parse, number, relations.connectives) for number in parse.sentences
    }
    return Graph(
        story.story_id,
        "" if nodes or story.desires else "no character found",
        annotation.sentences,
        [character for character, _ in cast],
        mentions,
        nodes,
        [edge for edge in link_nodes(nodes, discourse) if edge.relation in relations.names],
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
