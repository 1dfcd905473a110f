"""From a corpus's quotations to the speakers and addressees of those that storymind finds."""

import bisect
from collections import defaultdict
from typing import Any

from storymind.characters.pairs import ADDRESSEE, SPEAKER, Place
from storymind.characters.people import People
from storymind.characters.training.labelled import Labelled
from storymind.characters.words import PRONOUNS, quotations_of

TAG_WORDS = 5


def mark_speech(labelled: Labelled, rows: list[Any], people: People) -> None:
    words, found = labelled.words, []
    rows = sorted((row for row in rows if not row.speaker.startswith("_")), key=lambda row: row.start)
    for first, last in quotations_of(words) if rows else ():
        middle = (words[first].start + words[last].end) / 2
        row = rows[bisect.bisect_right(rows, middle, key=lambda row: row.start) - 1]
        found += [(first, last, row)] * (row.start <= middle <= row.end)
    called: dict[int, list[str]] = defaultdict(list)
    for place, who in labelled.who.items():
        if PRONOUNS.get(words[place.last].text.lower()) == "you":
            called[words[place.last].quotation].append(who)
    speakers = [row.speaker for _, _, row in found]
    for number, (first, last, row) in enumerate(found):
        # Of several listeners, the addressee is the "you", or else who speaks next to it.
        yous = called[words[first].quotation]
        listeners = row.addressees.split("|") if row.addressees else [who for who in yous if who in speakers]
        near = [*yous, *speakers[number + 1 : number + 3], *reversed(speakers[max(number - 3, 0) : number])]
        addressee = next((who for who in (*near, *listeners) if who in listeners), "")
        labelled.who[Place(SPEAKER, first, last)] = row.speaker
        labelled.who[Place(ADDRESSEE, first, last)] = "" if addressee.startswith("_") else addressee
        if row.kind == "anaphoric" and words[last].text != ".":
            _mark_tag(labelled, last + 2, row.speaker, people)


def _mark_tag(labelled: Labelled, start: int, speaker: str, people: People) -> None:
    """The subject of "he said" or "said her mother"."""
    for index, word in enumerate(labelled.words[start : start + TAG_WORDS], start):
        if word.quotation or word.gap == "\n" or not word.text[0].isalpha():
            return
        if (word.text in ("he", "she", "I") and index < start + 2) or people.is_noun(word.text.lower()):
            labelled.mark(index, speaker)
            return
