"""Each story's cast: its characters, where they are mentioned and present, and who says what to whom."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from storymind.annotate.syntax import Parse
from storymind.characters.aliases import load_aliases
from storymind.characters.cast import found_cast, given_cast, proper_words
from storymind.characters.memory import Entity
from storymind.characters.people import People, load_people
from storymind.characters.resolution import find_entities
from storymind.characters.writer import writers_sentences
from storymind.core.records import Annotation, Cast, Mention, Node, Quotation, Story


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
    parse, tokens, is_given = Parse(annotation), annotation.tokens, story.cast_is_given
    aliases = {} if is_given else aliases
    names = list(dict.fromkeys(state.character for state in story.states))
    entities, voices = find_entities(annotation, parse, people, proper_words(names), aliases)
    written = {} if is_given else writers_sentences(parse, entities)
    if written and not any(entity.is_narrator for entity in entities):
        entities.insert(0, Entity(is_narrator=True))
    members = given_cast(names, entities, parse) if is_given else found_cast(entities, parse, aliases)

    cast = Cast(story.story_id, "", annotation.sentences, [member.character for member in members])
    ids: dict[Entity | None, int] = {}
    for number, member in enumerate(members, 1):
        ids |= dict.fromkeys(member.entities, number)
        for phrase in member.phrases:
            first, last, head = tokens[phrase.first], tokens[phrase.last], tokens[phrase.head]
            cast.mentions.append(Mention(number, head.sentence_number, first.start, last.end, head.start))
    cast.mentions.sort(key=lambda mention: (mention.start, mention.end, mention.character_id))
    for number, run in itertools.groupby(range(len(tokens)), parse.quotation.__getitem__):
        if number:
            spoken = [tokens[index] for index in run]
            speaker, addressee = (ids.get(entity, 0) for entity in voices[number])
            place = spoken[0].sentence_number, spoken[0].end, spoken[-1].end
            cast.quotations.append(Quotation(*place, speaker, addressee))

    if is_given:
        present = {(state.sentence_number, names.index(state.character) + 1): True for state in story.states}
    else:
        narrators = [one.character_id for one in cast.characters if one.is_narrator]
        present = {(number, one): appears for one in narrators for number, appears in written.items()}
        present |= {(mention.sentence_number, mention.character_id): True for mention in cast.mentions}
    cast.nodes = [Node(*pair, present[pair]) for pair in sorted(present)]
    cast.skipped = "" if cast.nodes or story.desires else "no character found"
    return cast
