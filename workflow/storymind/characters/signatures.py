"""Who signs a letter that a story quotes. No tag says so, and the nearest character is only its reader."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase

# In tokens: the shortest letter, and the longest line that is a signature with its greeting.
LETTER, SIGNATURE = 60, 10
INITIALS = re.compile(r"\b([A-Z])\. ?([A-Z])\.\W*$")
NO_INITIALS = {"AM", "PM", "PS", "US", "UK", "UN", "NB", "BC", "AD", "OK", "DC", "MP", "MD", "TV"}
FAREWELL = re.compile(
    r"(?i)\W*(ever )?(yours|your (\w+ )?(affectionate|loving|obedient|humble|faithful|devoted))"
)


def signers(parse: Parse, phrases: list[Phrase], named: Mapping[int, Entity]) -> dict[int, Entity]:
    """By quotation."""
    names = {phrase.last: phrase for phrase in phrases if phrase.kind == "name"}
    uses, bearers = Counter(named.values()), defaultdict(list)
    for phrase in names.values():
        if len(phrase.key) > 1 and phrase.key[0][1:]:
            bearers[phrase.key[0][0], phrase.key[-1][0]].append(named[phrase.head])
    found: dict[int, Entity] = {}
    for paragraphs in _speeches(parse):
        signed, length = None, 0
        for indices in paragraphs:
            length += len(indices)
            last = max((index for index in indices if parse.words[index][0].isalnum()), default=-1)
            if length < LETTER or last < 0:
                continue
            initials = INITIALS.search(" ".join(parse.tokens[index].word for index in indices[-4:]))
            if initials and initials[1] + initials[2] not in NO_INITIALS:
                signed = max(
                    bearers[initials[1].lower(), initials[2].lower()], key=uses.__getitem__, default=signed
                )
            elif len(indices) <= SIGNATURE and last in names and _stands_alone(parse, names[last]):
                signed = named[names[last].head]
        found |= {parse.quotation[indices[0]]: signed for indices in paragraphs if signed}
    return found


def _stands_alone(parse: Parse, name: Phrase) -> bool:
    opening = parse.sentences[parse.tokens[name.first].sentence_number].text
    return not parse.word_at(name.first, -1).strip("\"'“‘") or bool(FAREWELL.match(opening))


def _speeches(parse: Parse) -> Iterator[list[list[int]]]:
    """The tokens of each quotation, together with those of the paragraphs that it runs on into."""
    tokens = defaultdict(list)
    for index, number in enumerate(parse.quotation):
        tokens[number].append(index)
    tokens.pop(0, None)
    speech: list[list[int]] = []
    for indices in tokens.values():
        if speech and not parse.runs_on(indices[0]):
            yield speech
            speech = []
        speech.append(indices)
    yield speech
