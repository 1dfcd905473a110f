"""Who speaks, and to whom, in each paragraph with a quotation."""

from collections.abc import Iterable
from typing import TypeVar

from storymind.graph.mentions import Phrase
from storymind.graph.people import People
from storymind.graph.syntax import SUBJECT, Parse

Who = TypeVar("Who")

ENDS_QUOTATION = {'"', "”", "’", "'", ","}
NEIGHBOURS = (-1, 1, -2, 2, -3, 3)


def find_voices(
    parse: Parse, people: People, mentions: Iterable[tuple[Phrase, Who]]
) -> dict[int, tuple[Who | None, Who | None]]:
    """The speaker is who "said" it, or who acts in the paragraph, or who spoke before the last one."""
    tagged: dict[int, Who] = {}
    acting: dict[int, Who] = {}
    for phrase, who in mentions:
        if parse.quotation[phrase.head]:
            continue
        if _speaks(parse, people, phrase):
            tagged.setdefault(parse.paragraph(phrase.head), who)
        elif parse.tokens[phrase.head].relation in SUBJECT:
            acting.setdefault(parse.paragraph(phrase.head), who)
    speakers: dict[int, Who | None] = {}
    for paragraph in dict.fromkeys(parse.paragraph(i) for i, quoted in enumerate(parse.quotation) if quoted):
        speakers[paragraph] = tagged.get(paragraph) or acting.get(paragraph) or speakers.get(paragraph - 2)
    voices = {}
    for paragraph, speaker in speakers.items():
        others = [speakers.get(paragraph + step) for step in NEIGHBOURS]
        others += [acting.get(paragraph), acting.get(paragraph - 1)]
        voices[paragraph] = speaker, next((who for who in others if who and who is not speaker), None)
    return voices


def _speaks(parse: Parse, people: People, phrase: Phrase) -> bool:
    def is_speech(index: int) -> bool:
        return 0 <= index < len(parse.tokens) and parse.lemma(index) in people.speech_verbs

    head = parse.tokens[phrase.head]
    # The parser takes the speaker in `"No," said Tom` for an object.
    if parse.word_at(phrase.first, -2) in ENDS_QUOTATION and is_speech(phrase.first - 1):
        return head.relation != "nmod:poss"
    return head.relation in SUBJECT and any(map(is_speech, (phrase.first - 1, phrase.last + 1, head.head)))
