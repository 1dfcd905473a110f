"""Ties each node to its words, for the model of states."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Phrase
from storymind.characters.people import People
from storymind.core.labels import HEAD, PROPER, SPEECH
from storymind.core.records import Cast, GivenState, Stretch

# As often an oath as a name.
OATHS = {"god", "christ", "jesus", "heaven", "heavens", "jove"}


def anchor(cast: Cast, given: list[GivenState], phrases: list[Phrase], parse: Parse, people: People) -> None:
    heads = defaultdict(list)
    for mention in cast.mentions:
        heads[mention.sentence_number, mention.character_id].append(mention.head)
    for node in cast.nodes:
        node.heads = heads[node.sentence_number, node.character_id]
    if given:
        _follow_the_input(cast, given, phrases, parse)
    every = {parse.tokens[one.head].start for one in phrases}.union(*(node.heads for node in cast.nodes))
    stretches = [
        *(Stretch(HEAD, at, at + 1) for at in every),
        *_names(phrases, parse, people),
        *_speech(parse),
    ]
    cast.stretches = sorted(stretches, key=lambda one: (one.start, one.kind))


def _follow_the_input(cast: Cast, given: list[GivenState], phrases: list[Phrase], parse: Parse) -> None:
    """One who is said to appear but was not found is most likely a "they", or a mention that nobody has."""
    states = {(state.sentence_number, state.character): state for state in given}
    marked, taken = {state.mention for state in given}, {at for node in cast.nodes for at in node.heads}
    spare = defaultdict(list)
    for phrase in phrases:
        head = parse.tokens[phrase.head]
        if head.start not in taken or phrase.key[0] in ("we", "they"):
            spare[head.sentence_number].append(head.start)
    for node in cast.nodes:
        state = states[node.sentence_number, cast.characters[node.character_id - 1].name]
        node.speaks |= state.speaks
        if not state.appears:
            node.heads = []
        elif state.mention >= 0:
            node.heads = [state.mention, *(at for at in node.heads if at not in marked)]
        else:
            node.heads = node.heads or spare[node.sentence_number]


def _names(phrases: list[Phrase], parse: Parse, people: People) -> Iterator[Stretch]:
    """ "Captain" and "the White Rabbit" describe somebody, and so are kept."""

    def describes(word: str) -> bool:
        return people.is_noun(word) or word in people.title_kinds or word in OATHS

    for phrase in phrases:
        if phrase.kind == "name" and not (
            describes(phrase.key[-1]) and parse.word_at(phrase.first, -1) == "the"
        ):
            for index in range(phrase.first, phrase.last + 1):
                if (word := parse.words[index].rstrip("."))[:1].isalnum() and not describes(word):
                    yield Stretch(PROPER, parse.tokens[index].start, parse.tokens[index].end)


def _speech(parse: Parse) -> Iterator[Stretch]:
    quoted = zip(parse.tokens, parse.quotation, strict=True)
    for (_, number), run in itertools.groupby(quoted, lambda pair: (pair[0].sentence_number, pair[1])):
        if number:
            tokens = [token for token, _ in run]
            yield Stretch(SPEECH, tokens[0].start, tokens[-1].end)
