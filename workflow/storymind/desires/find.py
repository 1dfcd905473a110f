"""The desires that each story states."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from storymind.annotate.syntax import Parse
from storymind.characters.fragments import lacks_subject, opening
from storymind.characters.words import PRONOUNS
from storymind.core.records import Annotation, Cast, Desire, Desires, Sentence, Story
from storymind.desires.holder import characters_of, find_holder, holder_words, nearest_subject
from storymind.desires.modality import is_hypothetical, is_negated, is_past
from storymind.desires.patterns import Match, Patterns, find_matches, load_patterns
from storymind.desires.wording import outcome_sentence, wanted_words

# Where a given sentence holds several desires, DesireDB means the one with its commonest pattern.
DESIREDB_ORDER = [
    *("want to", "need to", "arrange to", "order", "could not wait to", "hope to", "wish to", "ask for"),
    *("schedule", "require that", "demand", "request", "ache to", "desire to", "aim to", "decide to"),
]


def find_desires(
    stories: Iterable[Story], annotations: Iterable[Annotation], casts: Iterable[Cast], patterns: str
) -> Iterator[Desires]:
    known = load_patterns(patterns)
    for story, annotation, cast in zip(stories, annotations, casts, strict=True):
        if cast.skipped:
            yield Desires(story.story_id)
            continue
        found = desires_in(Parse(annotation, story.turns), cast, known, any_holder=bool(story.desires))
        if story.desires:
            starts = {sentence.start: sentence for sentence in cast.sentences}
            found = [_given(starts[given.start], found) for given in story.desires]
        yield Desires(story.story_id, found)


def desires_in(parse: Parse, cast: Cast, patterns: Patterns, any_holder: bool = False) -> list[Desire]:
    """Things have no desires, as in "the roof needed paint". A speaker who cannot be identified has."""
    characters: dict[int, list[int]] = {}
    for mention in cast.mentions:
        characters.setdefault(parse.index_at[mention.head], []).append(mention.character_id)
    narrators = {node.sentence_number: node.character_id for node in cast.nodes if node.narrates}
    desires = []
    for match in find_matches(parse, patterns):
        holder = find_holder(parse, match, characters)
        number = parse.tokens[match.trigger].sentence_number
        if number in narrators and holder in (None, opening(parse, number)) and lacks_subject(parse, number):
            desires.append(_desire(parse, match, None, [narrators[number]]))
            continue
        if holder is None:
            holder = nearest_subject(parse, match.trigger, characters)
        desire = _desire(
            parse, match, holder, [] if holder is None else characters_of(parse, holder, characters)
        )
        is_person = holder is not None and PRONOUNS.get(parse.words[holder], "it") != "it"
        if desire.character_id or is_person or any_holder:
            desires.append(desire)
    return desires


def _given(sentence: Sentence, found: list[Desire]) -> Desire:
    def rank(desire: Desire) -> tuple[bool, bool, int]:
        known = desire.pattern in DESIREDB_ORDER
        return (
            not (known and desire.past),
            desire.negated,
            DESIREDB_ORDER.index(desire.pattern) if known else 0,
        )

    start, outcome = sentence.start, "In the end, the wish came true."
    unmatched = Desire(sentence.number, 0, start, start, "", sentence.text, outcome)
    own = (desire for desire in found if desire.sentence_number == sentence.number)
    return replace(min(own, key=rank, default=unmatched), shared_with=[])  # a row gives one row


def _desire(parse: Parse, match: Match, holder: int | None, holders: list[int]) -> Desire:
    """`holders` with no `holder` token are the writer, who left out the "I"."""
    is_writers = holder is None and bool(holders)
    wanted = wanted_words(parse, match)
    negated = is_negated(parse, match, holder)
    outcome = outcome_sentence(
        parse, match, "I" * is_writers if holder is None else holder_words(parse, holder), wanted, negated
    )
    refusal = bool(re.match(r"(?i)(not|never|no) ", wanted))
    trigger = parse.tokens[match.trigger]
    turn = parse.turns.get(trigger.sentence_number)
    return Desire(
        sentence_number=trigger.sentence_number,
        character_id=holders[0] if holders else 0,
        start=parse.tokens[match.first].start,
        end=parse.tokens[match.last].end,
        pattern=match.name,
        wanted=("not " if negated and not refusal else "") + (wanted or parse.text(match.first, match.last)),
        outcome=outcome,
        negated=negated or refusal,
        hypothetical=is_hypothetical(parse, match),
        in_dialogue=bool(parse.quotation[match.trigger] or (turn and turn.is_spoken)),
        first_person=is_writers
        if holder is None
        else any(
            PRONOUNS.get(parse.words[part]) in ("i", "we")
            for part in [holder, *parse.children(holder, "conj")]
        ),
        past=is_past(parse, match),
        shared_with=holders[1:],
    )
