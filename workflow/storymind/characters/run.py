"""Each story's cast: its characters, where they are mentioned and present, and who says what to whom."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from storymind.annotate.syntax import Parse
from storymind.characters.aliases import load_aliases
from storymind.characters.cast import Member, found_cast, given_cast, proper_words
from storymind.characters.memory import Entity, Memory
from storymind.characters.people import People, load_people
from storymind.characters.resolution import find_entities
from storymind.characters.writer import writers_sentences
from storymind.core.records import Annotation, Cast, Mention, Node, Quotation, Story

Ids = dict[Entity | None, int]


def find_casts(
    stories: Iterable[Story], annotations: Iterable[Annotation], people: str, aliases: str | None
) -> Iterator[Cast]:
    """The files are read at once, so that with no stories this checks them."""
    words, corrections = load_people(people), load_aliases(aliases)
    pairs = zip(stories, annotations, strict=True)
    return (
        find_cast(story, annotation, words, corrections.of(story.story_id)) for story, annotation in pairs
    )


def check(people: str, aliases: str | None) -> None:
    find_casts([], [], people, aliases)


def find_cast(story: Story, annotation: Annotation, people: People, aliases: Mapping[str, str]) -> Cast:
    if annotation.skipped:
        return Cast(story.story_id, annotation.skipped)
    parse, is_given = Parse(annotation, story.turns), story.cast_is_given
    aliases = {} if is_given else aliases
    names = list(dict.fromkeys(state.character for state in story.states))
    entities, memory = find_entities(annotation, parse, people, proper_words(names), aliases)
    written = {} if is_given or parse.turns else writers_sentences(parse, entities)
    if written and not any(entity.is_narrator for entity in entities):
        entities.insert(0, Entity(is_narrator=True))
    members = given_cast(names, entities, parse) if is_given else found_cast(entities, parse, aliases)
    ids: Ids = {entity: member.character.character_id for member in members for entity in member.entities}

    cast = Cast(story.story_id, "", annotation.sentences, [member.character for member in members])
    cast.mentions = sorted(_mentions(members, parse), key=lambda one: (one.start, one.end, one.character_id))
    cast.quotations = sorted(_quotations(memory, ids), key=lambda one: one.start)
    voices = {(number, ids[speaker]) for number, (speaker, _) in memory.turns.items() if speaker in ids}
    speaking = voices | {
        (token.sentence_number, ids.get(memory.speech[number].voices[0], 0))
        for token, number in zip(parse.tokens, parse.quotation, strict=True)
        if number
    }
    tellers = (
        member for member in members if is_given or any(entity.is_narrator for entity in member.entities)
    )
    narrators = [member.character.character_id for member in tellers if member.character.is_narrator]
    if is_given:
        present = {(state.sentence_number, names.index(state.character) + 1): True for state in story.states}
    else:
        present = {pair: False for pair in speaking if pair[1]}
        present |= {(number, one): appears for one in narrators for number, appears in written.items()}
        present |= {(mention.sentence_number, mention.character_id): True for mention in cast.mentions}
    cast.nodes = [
        Node(*pair, present[pair], pair in speaking, pair in voices or pair[1] in narrators)
        for pair in sorted(present)
    ]
    cast.skipped = "" if cast.nodes or story.desires else "no character found"
    return cast


def _mentions(members: list[Member], parse: Parse) -> Iterator[Mention]:
    for number, member in enumerate(members, 1):
        for phrase in member.phrases:
            first, last, head = (parse.tokens[index] for index in (phrase.first, phrase.last, phrase.head))
            yield Mention(number, head.sentence_number, first.start, last.end, head.start)


def _quotations(memory: Memory, ids: Ids) -> Iterator[Quotation]:
    parse = memory.parse
    for turn, numbers in itertools.groupby(parse.turns, parse.turns.__getitem__):
        if turn.is_spoken:
            number = next(numbers)
            speaker, addressee = (ids.get(entity, 0) for entity in memory.turns[number])
            yield Quotation(number, turn.start, turn.end, speaker, addressee, 1)
    for number, run in itertools.groupby(range(len(parse.tokens)), parse.quotation.__getitem__):
        spoken = [parse.tokens[index] for index in run] if number else []
        if any(token.word[:1].isalnum() for token in spoken):
            first = spoken[not spoken[0].word[-1].isalnum()]  # past the opening mark
            speaker, addressee = (ids.get(entity, 0) for entity in memory.speech[number].voices)
            confidence = memory.speech[number].confidence * bool(speaker)
            yield Quotation(
                first.sentence_number, first.start, spoken[-1].end, speaker, addressee, confidence
            )
