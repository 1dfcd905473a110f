"""Who speaks each quotation, and to whom."""

from collections import defaultdict
from collections.abc import Iterable

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.memory import Entity, Speech
from storymind.characters.mentions import Phrase
from storymind.characters.people import People

DASHES = ("—", "―", "–", "--")
ENDS_QUOTATION = {'"', "”", "’", "'", ","}
# How often each sign in `find_voices` gave the right speaker, in the validation novels of PDNC.
CONFIDENCE = (0.87, 0.52, 0.62, 0.61, 0.62, 0.46)
NEIGHBOURS = (-1, 1, -2, 2, -3, 3)


def find_voices(parse: Parse, people: People, mentions: Iterable[tuple[Phrase, Entity]]) -> dict[int, Speech]:
    """The speaker is who "said" it, or who acts in the paragraph, or who spoke before the last one.

    The listener is who is called by name, or else who speaks next to it.
    """
    spans: dict[int, list[int]] = {}
    for index, quotation in enumerate(parse.quotation):
        if quotation:
            spans.setdefault(quotation, [index, index])[1] = index
    tags: dict[int, list[tuple[int, Entity]]] = defaultdict(list)
    acting: dict[int, list[tuple[int, Entity]]] = defaultdict(list)
    present: dict[int, list[Entity]] = defaultdict(list)
    called: dict[int, Entity] = {}
    for phrase, who in mentions:
        paragraph = parse.paragraph(phrase.head)
        if parse.quotation[phrase.head]:
            if parse.is_vocative(phrase.first, phrase.last):
                called.setdefault(paragraph, who)
        elif _speaks(parse, people, phrase):
            tags[paragraph].append((phrase.head, who))
        elif (
            parse.tokens[phrase.head].relation in SUBJECT
            and parse.tokens[parse.tokens[phrase.head].head].head < 0
        ):
            acting[paragraph].append((phrase.head, who))
        else:
            present[paragraph].append(who)
    speakers: dict[int, Entity | None] = {}
    confidences: dict[int, float] = {}
    by_paragraph: dict[int, Entity | None] = {}
    for quotation, (first, last) in spans.items():
        paragraph = parse.paragraph(first)
        near = sorted(tags[paragraph], key=lambda tag: min(abs(tag[0] - first), abs(tag[0] - last)))
        before = [who for index, who in reversed(acting[paragraph]) if index < first]
        # A speech that runs over paragraphs closes only the last of them.
        runs_on = spans.get(quotation - 1, [0, -2])[1] == first - 1 and parse.words[first] not in DASHES
        lately = [who for _, who in (tags[paragraph - 1] + acting[paragraph - 1])[-1:]]
        earlier = [by_paragraph.get(paragraph - step) for step in (3, 4, 2)]
        earlier += [
            who
            for step in (1, 2)
            for who in (*(one for _, one in acting[paragraph - step]), *present[paragraph - step])
        ]
        signs: list[list[Entity | None]] = [
            [who for _, who in near[:1]],
            [speakers[quotation - 1] if runs_on else by_paragraph.get(paragraph)],
            [*before[:1], *(who for _, who in acting[paragraph][:1])],
            [called.get(paragraph - 1)],
            [by_paragraph.get(paragraph - 2)] if paragraph - 1 in by_paragraph else [*lately],
            [who for who in earlier if who is not by_paragraph.get(paragraph - 1)],
        ]
        fitting = (
            (who, confidence)
            for candidates, confidence in zip(signs, CONFIDENCE, strict=True)
            for who in candidates
            if who and who is not called.get(paragraph) and (near or not who.plural)
        )
        speakers[quotation], confidences[quotation] = next(fitting, (None, 0))
        by_paragraph[paragraph] = speakers[quotation]
    voices = {}
    for quotation, speaker in speakers.items():
        paragraph = parse.paragraph(spans[quotation][0])
        others = [called.get(paragraph), *(by_paragraph.get(paragraph + step) for step in NEIGHBOURS[:2])]
        others += [who for step in (0, -1) for _, who in acting[paragraph + step]]
        others += [by_paragraph.get(paragraph + step) for step in NEIGHBOURS[2:]]
        others += [who for step in (0, -1, -2) for who in present[paragraph + step]]
        listener = next((who for who in others if who and who is not speaker), None)
        voices[quotation] = Speech((speaker, listener), confidences[quotation])
    return voices


def _speaks(parse: Parse, people: People, phrase: Phrase) -> bool:
    def is_speech(index: int) -> bool:
        return 0 <= index < len(parse.tokens) and parse.lemma(index) in people.speech_verbs

    head = parse.tokens[phrase.head]
    # The parser takes the speaker in `"No," said Tom` for an object.
    if parse.word_at(phrase.first, -2) in ENDS_QUOTATION and is_speech(phrase.first - 1):
        return head.relation != "nmod:poss"
    beside_quotation = any(parse.quotation[max(phrase.first - 4, 0) : phrase.last + 12])
    return (
        beside_quotation
        and head.relation in SUBJECT
        and any(map(is_speech, (phrase.first - 1, phrase.last + 1, head.head)))
    )
