"""Each story's cast: its characters, where they are mentioned and present, and who says what to whom."""

import itertools
from collections.abc import Iterable, Iterator

from storymind.annotate.syntax import Parse
from storymind.characters.aliases import Corrections, load_aliases
from storymind.characters.anchors import anchor
from storymind.characters.cast import Member, christen, found_cast, give_roles, given_cast, proper_words
from storymind.characters.correcting import correct
from storymind.characters.entities import Entity, Resolution, Speech
from storymind.characters.people import People, load_people
from storymind.characters.resolution import characters_of, is_nobody_in_particular, resolve
from storymind.characters.writer import writers_sentences
from storymind.core.records import Annotation, Cast, Correction, Mention, Node, Quotation, Reading, Story

Ids = dict[Entity | None, int]


def find_casts(
    stories: Iterable[Story],
    annotations: Iterable[Annotation],
    readings: Iterable[Reading],
    people: str,
    aliases: str | None,
) -> Iterator[Cast]:
    """The files are read at once, so that with no stories this checks them."""
    words, corrections = load_people(people), load_aliases(aliases)
    records = zip(stories, annotations, readings, strict=True)
    return (find_cast(*own, words, corrections.of(own[0].story_id)) for own in records)


def check(people: str, aliases: str | None) -> None:
    find_casts([], [], [], people, aliases)


def find_cast(
    story: Story, annotation: Annotation, reading: Reading, people: People, corrections: Corrections
) -> Cast:
    if annotation.skipped:
        return Cast(story.story_id, annotation.skipped)
    parse, is_given = Parse(annotation, story.turns), story.cast_is_given
    corrections = Corrections() if is_given else corrections
    names = list(dict.fromkeys(state.character for state in story.states))
    resolution = resolve(annotation, reading, parse, people, proper_words(names), corrections.name_words)
    entities = characters_of(parse, people, resolution)
    written = {} if is_given or parse.turns else writers_sentences(parse, entities)
    entities = (
        {resolution.narrator: [], **entities} if written and resolution.narrator not in entities else entities
    )
    christen(entities, parse)
    entities, applied = correct(parse, resolution, entities, corrections)
    members = given_cast(story.states, entities, parse) if is_given else found_cast(entities, parse)
    ids: Ids = {entity: member.character.character_id for member in members for entity in member.entities}

    cast = Cast(story.story_id, "", annotation.sentences, [member.character for member in members])
    cast.mentions = sorted(_mentions(members, parse), key=lambda one: (one.start, one.end, one.character_id))
    cast.quotations = sorted(_quotations(parse, resolution, ids), key=lambda one: one.start)
    voices = {(number, ids[speaker]) for number, (speaker, _) in resolution.turns.items() if speaker in ids}
    speaking = voices | {
        (token.sentence_number, ids.get(resolution.speech[number].voices[0], 0))
        for token, number in zip(parse.tokens, parse.quotation, strict=True)
        if number in resolution.speech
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
        vague = {
            ids[one] for one, phrases in entities.items() if is_nobody_in_particular(parse, one, phrases)
        }
        vague -= {speaker for _, speaker in speaking}
        particular = [one for one in cast.mentions if one.character_id not in vague]
        mentions = particular if particular or present else cast.mentions
        present |= {(mention.sentence_number, mention.character_id): True for mention in mentions}
    cast.nodes = [
        Node(*pair, present[pair], pair in speaking, pair in voices or pair[1] in narrators)
        for pair in sorted(present)
    ]
    anchor(cast, story.states if is_given else [], resolution.found, parse, people)
    give_roles(cast)
    cast.corrections = list(map(Correction, sorted(applied)))
    cast.skipped = "" if cast.nodes or story.desires else "no character found"
    return cast


def _mentions(members: list[Member], parse: Parse) -> Iterator[Mention]:
    for number, member in enumerate(members, 1):
        for phrase in member.phrases:
            first, last, head = (parse.tokens[index] for index in (phrase.first, phrase.last, phrase.head))
            yield Mention(number, head.sentence_number, first.start, last.end, head.start)


def _quotations(parse: Parse, resolution: Resolution, ids: Ids) -> Iterator[Quotation]:
    for turn, numbers in itertools.groupby(parse.turns, parse.turns.__getitem__):
        if turn.is_spoken:
            number = next(numbers)
            speaker, addressee = (ids.get(entity, 0) for entity in resolution.turns[number])
            yield Quotation(number, turn.start, turn.end, speaker, addressee, 1)
    for number, run in itertools.groupby(range(len(parse.tokens)), parse.quotation.__getitem__):
        spoken = [parse.tokens[index] for index in run] if number else []
        if any(token.word[:1].isalnum() for token in spoken):
            first = spoken[not spoken[0].word[-1].isalnum()]  # past the opening mark
            speech = resolution.speech.get(number, Speech((None, None), 0))
            speaker, addressee = (ids.get(entity, 0) for entity in speech.voices)
            confidence = speech.confidence * bool(speaker)
            yield Quotation(
                first.sentence_number, first.start, spoken[-1].end, speaker, addressee, confidence
            )
