"""A text whose mentions and speakers are known, wholly or in part."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal

from storymind.characters.pairs import ADDRESSEE, NAME, NOUN, PRONOUN, SPEAKER, Place
from storymind.characters.people import People
from storymind.characters.words import PRONOUNS, Word, quotations_of


@dataclass(eq=False)
class Labelled:
    """`marked` says which mentions are: all, about one for each character of a sentence, or only some.

    `who` has each spot's character, or nothing where that is not known.
    """

    words: list[Word]
    marked: Literal["all", "most", "some"]
    who: dict[Place, str] = field(default_factory=dict)
    genders: dict[str, str] = field(default_factory=dict)
    firsts: set[Place] = field(default_factory=set)
    _taken: set[int] = field(default_factory=set)

    def mark(self, head: int, character: str, kind: str = "") -> None:
        """The first mark of a word stands. A name takes in the capitals around its head."""
        words, first = self.words, head
        kind = PRONOUN if words[head].text.lower() in PRONOUNS else kind or NOUN
        if kind == NAME:
            while head + 1 < len(words) and self._goes_on(head + 1) and words[head + 1].text != ".":
                head += 1
            while first and self._goes_on(first) and self._is_capital(first - 1):
                first -= 1
        if not self._taken & (own := set(range(first, head + 1))):
            self._taken |= own
            self.who[Place(kind, first, head)] = character

    def complete(self, people: People) -> None:
        """Adds the spots that nobody labelled, and what follows from the labels."""
        speakers = {self.words[at.first].quotation: who for at, who in self.who.items() if at.kind == SPEAKER}
        for index, word in enumerate(self.words if self.marked != "all" else ()):
            form = PRONOUNS.get(word.text.lower())
            if form == "i":
                self.mark(index, speakers.get(word.quotation, ""))
            elif form not in (None, "it") or people.is_noun(word.text.lower()):
                self.mark(index, "")
        for kind, span in itertools.product((SPEAKER, ADDRESSEE), quotations_of(self.words)):
            self.who.setdefault(Place(kind, *span), "")
        self.who = dict(sorted(self.who.items(), key=lambda item: item[0].position))
        self.firsts = set({who: at for at, who in reversed(self.who.items()) if not at.is_voice}.values())
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for place, who in self.who.items():
            form = PRONOUNS.get(self.words[place.last].text.lower(), "i")
            if who and place.kind == PRONOUN and form not in ("i", "you"):
                forms[who][form.replace("we", "they")] += 1
        self.genders = {who: counts.most_common(1)[0][0] for who, counts in forms.items()}

    def _is_capital(self, index: int) -> bool:
        word = self.words[index].text
        if word == ".":
            return index > 0 and self.words[index - 1].text in (
                "Mr",
                "Mrs",
                "Ms",
                "Dr",
                "St",
                *"ABCDEFGHJLMRSTW",
            )
        return word[0].isupper() and word.lower() not in PRONOUNS and word.lower() not in OPENERS

    def _goes_on(self, index: int) -> bool:
        return self.words[index].gap != "\n" and self._is_capital(index)


# They have a capital only for opening a sentence.
OPENERS = {
    "the",
    "a",
    "an",
    "and",
    "but",
    "when",
    "then",
    "as",
    "if",
    "so",
    "now",
    "while",
    "after",
    "before",
}
OPENERS |= {"poor", "dear", "old", "little", "young", "for", "to", "that", "did", "is", "was", "had", "even"}
OPENERS |= {
    "yet",
    "here",
    "oh",
    "with",
    "though",
    "perhaps",
    "yesterday",
    "today",
    "since",
    "once",
    "finally",
}
