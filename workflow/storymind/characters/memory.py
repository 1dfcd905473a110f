"""What a reader keeps in mind while going through a story: who there is, and who was mentioned lately."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.mentions import Phrase
from storymind.characters.people import People

RECENT_MENTIONS = 60
# With this many mentions, a stray description no longer changes who somebody is.
WELL_KNOWN = 6


@dataclass(eq=False)
class Entity:
    """`name` is one that the user gave it, and `label` a script or a letter. A `creature` may be "it"."""

    gender: str = ""
    plural: bool = False
    animal: bool = False
    creature: bool = False
    is_narrator: bool = False
    is_named: bool = False
    name: str = ""
    label: str = ""
    owner: "Entity | None" = None
    phrases: list[Phrase] = field(default_factory=list)


# The speaker and the listener of a quotation.
Voices = tuple[Entity | None, Entity | None]


class Speech(NamedTuple):
    voices: Voices
    confidence: float


def differ(gender: str, other: str) -> bool:
    return bool(gender and other and gender != other)


class Memory:
    def __init__(
        self,
        parse: Parse,
        people: People,
        phrases: list[Phrase],
        chains: dict[int, list[int]],
        named: dict[int, Entity],
    ) -> None:
        self.parse, self.people, self.chains, self.named = parse, people, chains, named
        self.at = {index: phrase for phrase in phrases for index in (phrase.last, phrase.head)}
        self.narrator = next(
            (entity for entity in named.values() if entity.is_narrator), Entity(is_narrator=True)
        )
        self.titled: dict[str, list[Entity]] = defaultdict(list)
        for (title, bearer), _ in Counter(
            (p.title, named[p.head]) for p in phrases if p.title and not p.plural
        ).most_common():
            self.titled[title].append(bearer)
        self.referents: dict[int, list[Entity]] = {}
        self.recent: deque[tuple[Phrase, list[Entity]]] = deque(maxlen=RECENT_MENTIONS)
        # For each noun, those who were last called by it, and where; the latest is last.
        self.bearers: dict[tuple[str, ...], dict[Entity, Phrase]] = defaultdict(dict)
        # Whom a noun means all through the story, by its owner, or with none where it has a capital.
        self.established: dict[tuple[Entity | None, tuple[str, ...]], Entity] = {}
        # The heads of nouns that somebody is only addressed by.
        self.passing: set[int] = set()
        self.speech: dict[int, Speech] = {}
        # By sentence, for those of a labelled turn or a letter. Its voice is the narrator meanwhile.
        self.turns: dict[int, Voices] = {}
        self.own_narrator, self.has_two_voices = self.narrator, True
        self.voices: Voices = None, None  # of the quotation in hand

    def attend(self, phrase: Phrase) -> None:
        """Takes the voices of the place where it stands."""
        turn = self.turns.get(self.parse.tokens[phrase.head].sentence_number, (None, None))
        quotation = self.parse.quotation[phrase.head]
        self.narrator = turn[0] or self.own_narrator
        self.voices = self.speech[quotation].voices if quotation in self.speech else turn

    def link(self, phrase: Phrase, entities: list[Entity]) -> None:
        if entities:
            self.referents[phrase.head] = entities
        for entity in entities:
            entity.phrases.append(phrase)
        if len(entities) == 1 and not entities[0].gender and not entities[0].is_narrator:
            entities[0].gender = phrase.key[0] if phrase.key in (("he",), ("she",)) else phrase.gender

    def remember(self, phrase: Phrase) -> None:
        if not (entities := self.referents.get(phrase.head)):
            return
        self.recent.append((phrase, entities))
        if len(entities) == 1 and phrase.kind == "noun" and phrase.head not in self.passing:
            bearers = self.bearers[phrase.key]
            bearers.pop(entities[0], None)
            bearers[entities[0]] = phrase
            if len(bearers) > RECENT_MENTIONS:
                del bearers[next(iter(bearers))]

    def start_over(self) -> None:
        self.recent.clear()
        self.bearers.clear()

    def owner_of(self, phrase: Phrase) -> Entity | None:
        return next(iter(self.referents_at(self.parse.child(phrase.head, "nmod:poss"))), None)

    def referents_at(self, index: int | None) -> list[Entity]:
        return self.referents.get(self.at[index].head, []) if index in self.at else []

    def is_subject(self, phrase: Phrase) -> bool:
        """The parser takes the speaker in `"No," said Tom` for an object."""
        parse = self.parse
        inverted = (
            bool(parse.word_at(phrase.first, -1))
            and parse.lemma(phrase.first - 1) in self.people.speech_verbs
        )
        return parse.tokens[phrase.head].relation in SUBJECT or (
            inverted and parse.follows_quotation(phrase.first - 1)
        )

    def distance(self, earlier: Phrase, later: Phrase) -> int:
        """In sentences."""
        return abs(
            self.parse.tokens[later.head].sentence_number - self.parse.tokens[earlier.head].sentence_number
        )

    def conjoined(self, phrase: Phrase) -> list[Entity]:
        token = self.parse.tokens[phrase.head]
        first = token.head if token.relation == "conj" else phrase.head
        return list(
            dict.fromkeys(
                e for part in [first, *self.parse.children(first, "conj")] for e in self.referents_at(part)
            )
        )

    def pair(self, phrase: Phrase) -> list[Entity]:
        """The last two who were mentioned."""
        near = dict.fromkeys(
            entity
            for earlier, entities in reversed(self.recent)
            for entity in entities
            if self.distance(earlier, phrase) <= 3 and not entity.is_narrator and entity not in self.voices
        )
        return list(near)[:2] if len(near) >= 2 else []
