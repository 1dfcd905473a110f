"""Applies the user's corrections to the finished cast, so that each changes only what it names."""

import bisect
from collections import defaultdict

from storymind.annotate.syntax import Parse
from storymind.characters.aliases import Corrections, Rule, spelling
from storymind.characters.entities import Entity, Phrase, Resolution, Speech, Voices
from storymind.characters.words import PRONOUNS

Entities = dict[Entity, list[Phrase]]


def correct(
    parse: Parse, resolution: Resolution, entities: Entities, corrections: Corrections
) -> tuple[Entities, set[str]]:
    """Changes `resolution`, and gives the new cast and the entries that matched."""
    if not (corrections.names or corrections.passages):
        return entities, set()
    corrector = _Corrector(parse, entities, corrections)
    starts = {number: index for index, number in reversed(list(enumerate(parse.quotation)))}
    spoken = {n: corrector.voices(one.voices, starts[n]) for n, one in resolution.speech.items()}
    resolution.speech = {n: Speech(spoken[n], one.confidence) for n, one in resolution.speech.items()}
    turns = {n: corrector.voices(one, parse.in_sentence[n][0]) for n, one in resolution.turns.items()}
    resolution.turns = turns
    for phrase, who in resolution.referents.items():
        resolution.referents[phrase] = corrector.referents(phrase, who)
    kept: dict[Entity | None, list[Phrase]] = {
        corrector.whole(entity): [] for entity in entities if entity.is_narrator
    } | resolution.phrases()
    return {one: own for one, own in kept.items() if one and one.name}, corrector.applied


class _Corrector:
    def __init__(self, parse: Parse, entities: Entities, corrections: Corrections) -> None:
        self.parse, self.corrections = parse, corrections
        self.applied: set[str] = set()
        self._spellings = {entity: spelling(entity.name) for entity in entities}
        self._by_name = {name: entity for entity, name in self._spellings.items()}
        self._names = {one: [p for p in own if p.kind == "name"] for one, own in entities.items()}
        self._in_passage: dict[int, dict[str, Rule]] = defaultdict(dict)
        for (first, last), rules in corrections.passages.items():
            for number in range(first, min(last, max(parse.sentences)) + 1):
                self._in_passage[number] |= {
                    PRONOUNS.get(words, words): rule for words, rule in rules.items()
                }
        # An entry's own name may be one of a character's lesser names: "Anne" for Anne Elliot.
        for entity in sorted(entities, key=lambda one: -len(entities[one])):
            for name in {self._spelt(phrase) for phrase in self._names[entity]}:
                if name not in corrections.names or self._spellings[entity] not in corrections.names:
                    is_parted = name in corrections.names and not corrections.names[name].is_heading
                    self._by_name |= {} if is_parted or name in self._by_name else {name: entity}

    def whole(self, entity: Entity) -> Entity | None:
        rule = self.corrections.names.get(self._spellings.get(entity, ""))
        return self._by(rule, entity) if rule else entity

    def voices(self, old: Voices, index: int) -> Voices:
        rules = self._rules_at(index)
        found = (
            self._by(rule) if (rule := rules.get(role) or rules.get(form)) else one and self._near(one, index)
            for one, role, form in zip(old, ("speaker", "addressee"), ("i", "you"), strict=True)
        )
        speaker, listener = found
        return speaker, None if listener is speaker else listener

    def referents(self, phrase: Phrase, who: list[Entity]) -> list[Entity]:
        rules, is_pronoun = self._rules_at(phrase.head), phrase.kind == "pronoun"
        words = phrase.key[0] if is_pronoun else self._spelt(phrase)
        is_spoken = (
            self.parse.quotation[phrase.head]
            or self.parse.tokens[phrase.head].sentence_number in self.parse.turns
        )
        role = {"i": "speaker", "you": "addressee"}.get(words, "") if is_spoken else ""
        own = None if is_pronoun else self.corrections.names.get(words)
        # "My aunt" as the name of one character does not mean another's aunt.
        is_other = phrase.kind == "noun" and words in self._by_name and self._by_name[words] not in who
        if rule := rules.get(words) or rules.get(role) or (None if is_other else own):
            found = [self._by(rule)]
        else:
            found = [
                self.whole(one) if phrase.kind == "name" else self._near(one, phrase.head) for one in who
            ]
        return list(dict.fromkeys(filter(None, found)))

    def _near(self, entity: Entity, index: int) -> Entity | None:
        """A pronoun or a speech goes where its character's latest name does."""
        if rule := self._rules_at(index).get(self._spellings.get(entity, "")):
            return self._by(rule)
        names = [] if entity.is_narrator or entity.label else self._names.get(entity, [])
        end = (
            self.parse.in_sentence[self.parse.tokens[index].sentence_number][-1]
            if self.parse.quotation[index]
            else index
        )
        place = max(bisect.bisect_right(names, end, key=lambda phrase: phrase.head) - 1, 0)
        rule = self.corrections.names.get(self._spelt(names[place])) if names else None
        return self._by(rule) if rule else self.whole(entity)

    def _by(self, rule: Rule, source: Entity | None = None) -> Entity | None:
        self.applied.add(rule.entry)
        if not rule.meant:
            return None
        # A passage may call a character by a name that another entry gives to somebody.
        own = self.corrections.names.get(spelling(rule.meant))
        meant = own.meant if own and own.meant else rule.meant
        entity = self._by_name.setdefault(spelling(meant), Entity(is_named=True, name=meant))
        entity.name = meant if own else entity.name
        if source:
            entity.is_narrator |= source.is_narrator
            entity.label = entity.label or source.label
        return entity

    def _rules_at(self, index: int) -> dict[str, Rule]:
        return self._in_passage.get(self.parse.tokens[index].sentence_number, {})

    def _spelt(self, phrase: Phrase) -> str:
        return spelling(self.parse.text(phrase.first, phrase.last))
