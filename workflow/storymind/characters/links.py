"""What a spot's links say of who it is, given what is believed of the other spots."""

import bisect
import math
from collections import defaultdict
from collections.abc import Container

import numpy as np

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase
from storymind.characters.pairs import SPEAKER
from storymind.core.records import Reading

Belief = dict[Entity, float]

# What a like candidate adds: a name, any other mention, and for a voice those of its own paragraph.
NAMED, MENTIONED, TAG_NAMED, TAG_MENTIONED, SAME_BREATH = 0.5, 0.03, 5.0, 0.6, 3.0
# That fades with each spot between them, and with this power of their chance of being one.
FADE, POWER, UNLIKE = 0.95, 3, -2.0
# Later voices count from so many paragraphs on, as one of about so many in a talk, and up to these log odds.
TURNS, VOICES, SURE = 2, 4, 4.0
HINDSIGHT, LIKENESS = 0.2, 1.0


class Links:
    def __init__(self, parse: Parse, reading: Reading, phrases: list[Phrase]) -> None:
        self.reading = reading
        self.phrases = {phrase.spot: phrase for phrase in phrases if phrase.spot >= 0}
        ends = [token.end for token in parse.tokens]
        # The first token of each quotation, by its speaker's spot. Its addressee's comes next.
        self.quotations = {
            place: index
            for place, spot in enumerate(reading.spots)
            if spot.kind == SPEAKER
            and (index := bisect.bisect_right(ends, spot.start)) < len(ends)
            and parse.quotation[index]
        }
        self.voices = {spot + side: index for spot, index in self.quotations.items() for side in (0, 1)}
        places = self.voices | {spot: phrase.head for spot, phrase in self.phrases.items()}
        self.paragraphs = {spot: parse.paragraph(index) for spot, index in places.items()}
        self._narrated = {spot for spot, index in places.items() if not parse.quotation[index]}
        self.beliefs: dict[int, Belief] = {}

    def newcomer(self, spot: int) -> float:
        return max(1 - float(self.reading.chances[spot].clip(0).sum()), 1e-6)

    def linked(self, spot: int, among: Container[int] | None = None) -> Belief:
        """How likely each character is by the spot's links, or by those of them that lead `among` some."""
        mass: Belief = defaultdict(float)
        for other, chance in self._of(spot, self.reading.chances, 1e-4):
            for entity, belief in self.beliefs[other].items() if among is None or other in among else ():
                mass[entity] += chance * belief
        return mass

    def supported(self, spot: int) -> Belief:
        """The same total as by its links, shared also by how like each candidate it is.

        The links often rest on one of several right candidates, and would repeat any mistake in that one. A
        name cannot be mistaken, and a quotation's own tag hardly.
        """
        total = sum((mass := self.linked(spot)).values())
        for other, odds in self._of(spot, self.reading.odds, UNLIKE):
            weight = self._trust(spot, other) * FADE ** abs(spot - other) / (1 + math.exp(-odds)) ** POWER
            for entity, belief in self.beliefs[other].items() if weight else ():
                mass[entity] += weight * belief
        scale = total / (sum(mass.values()) or 1)
        return defaultdict(float, {entity: value * scale for entity, value in mass.items()})

    def hindsight(self) -> dict[int, Belief]:
        """For each voice, by what factor the voices after it favour each character.

        A voice passes back only what its own paragraph and later ones show, or it would confirm itself.
        """
        odds_of: dict[int, Belief] = defaultdict(lambda: defaultdict(float))
        mentions: dict[int, set[int]] = defaultdict(set)
        for spot in self.phrases:
            mentions[self.paragraphs[spot]].add(spot)
        factors = {}
        for spot in sorted(self.voices, reverse=True):
            factors[spot] = {one: math.exp(HINDSIGHT * _sure(odds)) for one, odds in odds_of[spot].items()}
            own = self.linked(spot, mentions[self.paragraphs[spot]])
            rest = max(1 - sum(own.values()), 0.01)
            mass = {
                one: (own[one] + rest / VOICES) * factors[spot].get(one, 1) for one in (*own, *factors[spot])
            }
            total = sum(mass.values()) + rest * max(VOICES - len(mass), 1) / VOICES
            shown = {one: value / total for one, value in mass.items() if value > 0.15 * total}
            for other, odds in self._of(spot, self.reading.odds, -math.inf):
                if other in self.voices and self.paragraphs[spot] - self.paragraphs[other] <= TURNS:
                    for entity, share in shown.items():
                        odds_of[other][entity] += share * _sure(odds + LIKENESS)
        return factors

    def _trust(self, spot: int, other: int) -> float:
        is_beside = spot in self.voices and self.paragraphs[other] == self.paragraphs[spot]
        if other in self.voices:
            return SAME_BREATH * is_beside
        is_name = self.phrases[other].kind == "name"
        if is_beside and other in self._narrated:
            return TAG_NAMED if is_name or self.phrases[other].key == ("i",) else TAG_MENTIONED
        return NAMED if is_name else MENTIONED

    def _of(self, spot: int, values: np.ndarray, least: float) -> list[tuple[int, float]]:
        links = zip(self.reading.others[spot].tolist(), values[spot].tolist(), strict=True)
        return [(int(other), value) for other, value in links if value > least and other in self.beliefs]


def _sure(odds: float) -> float:
    return max(min(odds, SURE), -SURE)
