"""The characters of a story while they are being worked out."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


@dataclass(slots=True, eq=False)
class Phrase:
    """By the indices of tokens. `key` is a name's words, a noun's standard form or a pronoun's subject form.

    `spot` is its place in the story's `Reading`, or -1 if the model passed it over.
    """

    kind: Literal["name", "noun", "pronoun"]
    first: int
    last: int
    head: int
    key: tuple[str, ...]
    title: str = ""
    gender: str = ""
    plural: bool = False
    spot: int = -1


@dataclass(eq=False)
class Entity:
    """`label` is what a script or a letter calls it."""

    gender: str = ""
    plural: bool = False
    is_narrator: bool = False
    is_named: bool = False
    name: str = ""
    label: str = ""
    owner: "Entity | None" = None


# The speaker and the listener.
Voices = tuple[Entity | None, Entity | None]


class Speech(NamedTuple):
    voices: Voices
    confidence: float


@dataclass
class Resolution:
    """`speech` is by the number of a quotation, and `turns` by that of a labelled or signed sentence."""

    narrator: Entity
    found: list[Phrase] = field(default_factory=list)  # whether or not they mean anybody
    referents: dict[Phrase, list[Entity]] = field(default_factory=dict)
    speech: dict[int, Speech] = field(default_factory=dict)
    turns: dict[int, Voices] = field(default_factory=dict)

    def phrases(self) -> dict[Entity, list[Phrase]]:
        """In the order of the text. A labelled speaker may have none."""
        found: dict[Entity, list[Phrase]] = defaultdict(list)
        for phrase in sorted(self.referents, key=lambda phrase: phrase.head):
            for entity in self.referents[phrase]:
                found[entity].append(phrase)
        return found | {speaker: found[speaker] for speaker, _ in self.turns.values() if speaker}

    def join(self, into: dict[Entity, Entity]) -> None:
        def last(entity: Entity) -> Entity:
            while entity in into:
                entity = into[entity]
            return entity

        def voices(old: Voices) -> Voices:
            speaker, listener = (one and last(one) for one in old)
            return speaker, None if listener is speaker else listener

        self.referents = {at: list(dict.fromkeys(map(last, who))) for at, who in self.referents.items()}
        self.speech = {at: Speech(voices(one.voices), one.confidence) for at, one in self.speech.items()}
        self.turns = {at: voices(one) for at, one in self.turns.items()}
        for entity in {entity for who in self.referents.values() for entity in who}:
            entity.owner = entity.owner and last(entity.owner)


def differ(gender: str, other: str) -> bool:
    return bool(gender and other and gender != other)
