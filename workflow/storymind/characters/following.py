"""Follows the model's links from each spot back to a name, a voice or a newcomer."""

from collections import defaultdict
from collections.abc import Container, Mapping
from operator import itemgetter

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase, Resolution, Speech, Voices, differ
from storymind.characters.links import Belief, Links
from storymind.characters.names import COMMON, Names, form_of
from storymind.characters.signatures import signers

# A doubt among so many characters is carried along.
KEPT = 6
# Factors: for breaking a rule, for being named in one's own speech, for CoreNLP's chain, for a new voice.
AGAINST, OF_ONESELF, CHAINED, NEW_VOICE = 0.03, 0.2, 2.0, 0.1
# Added: for a name's usual bearer, for who is called, for the addressee as "you", and for a later voice.
USUAL, CALLED, YOU, LATER = 0.6, 0.5, 2.0, 0.01


class Follower:
    def __init__(
        self,
        parse: Parse,
        links: Links,
        phrases: list[Phrase],
        names: Names,
        resolution: Resolution,
        chains: Mapping[int, list[int]],
        one_each: Container[str],
    ) -> None:
        self.parse, self.links, self.names, self.resolution = parse, links, names, resolution
        self._phrases, self._chains = phrases, chains
        self._spots = {phrase.head: phrase.spot for phrase in phrases}
        self._new: dict[int, Entity] = defaultdict(Entity)
        self._has_two_voices = len({speaker for speaker, _ in resolution.turns.values()}) <= 2
        self._speakers = {parse.quotation[index]: spot for spot, index in links.quotations.items()}
        # By quotation, whom it names, and whether as a call.
        self._named_in: dict[int, dict[Entity, bool]] = defaultdict(dict)
        for phrase in phrases:
            if phrase.kind == "name" and (number := parse.quotation[phrase.head]):
                is_called = parse.is_vocative(phrase.first, phrase.last)
                self._named_in[number].setdefault(names.usual[phrase.head], is_called)

        self._signers = signers(parse, phrases, names.usual)
        self._roles = self._own_kin(one_each)

    def _own_kin(self, one_each: Container[str]) -> dict[int, Entity]:
        """A narrator's "my aunt" is as good as a name, where a chain of links would stray to other women."""
        parse, at = self.parse, {phrase.head: phrase for phrase in self._phrases}
        uses: dict[tuple[Entity | None, tuple[str, ...]], list[Phrase]] = defaultdict(list)
        for phrase in self.links.phrases.values():
            owner = next(
                (at[index] for index in parse.children(phrase.head, "nmod:poss") if index in at), None
            )
            is_told = owner and owner.key == ("i",) and not parse.quotation[phrase.head]
            if owner and is_told and phrase.kind == "noun" and phrase.key[0] in one_each:
                uses[self._voice(owner), phrase.key].append(phrase)
        return {
            phrase.spot: entity
            for (owner, _), own in uses.items()
            if len(own) >= COMMON
            for entity in [Entity(own[0].gender, own[0].plural, owner=owner)]
            for phrase in own
        }

    def follow(self) -> None:
        self._pass({})
        if self._speakers:
            self._pass(self.links.hindsight())
        for quotation, spot in self._speakers.items():
            speaker, listener = self._best(spot), self._best(spot + 1)
            confidence = round(min(max(self.links.beliefs[spot].values()), 0.999), 3)
            voices = speaker, None if listener is speaker else listener
            self.resolution.speech[quotation] = Speech(voices, confidence)
        self.resolution.referents = {
            one: [self._best(one.spot) or self.names.usual.get(one.head) or self._voice(one) or Entity()]
            for one in self._phrases
        }

    def _pass(self, hindsight: Mapping[int, Belief]) -> None:
        links = self.links
        roles = {spot: {entity: 1.0} for spot, entity in self._roles.items()}
        links.beliefs = roles | {
            spot: {self.names.usual[one.head]: 1} for spot, one in links.phrases.items() if one.kind == "name"
        }
        for spot in (int(row[0]) for row in links.reading.order):
            if spot in links.voices:
                links.beliefs[spot] = self._of_voice(spot, hindsight.get(spot, {}))
            elif spot not in roles and (phrase := links.phrases.get(spot)):
                links.beliefs[spot] = (self._of_name if phrase.kind == "name" else self._of_mention)(phrase)

    def _of_name(self, phrase: Phrase) -> Belief:
        """Of two who bear it, the usual one, unless the links say otherwise."""
        usual, rivals = self.names.usual[phrase.head], self.names.rivals[form_of(phrase)]
        if len(rivals) < 2 or usual not in rivals:
            return {usual: 1}
        mass = self.links.linked(phrase.spot)
        return {max(rivals, key=lambda one: mass[one] + USUAL * (one is usual)): 1}

    def _of_voice(self, spot: int, hindsight: Belief) -> Belief:
        parse, links = self.parse, self.links
        is_speaker, first = spot in links.quotations, links.voices[spot]
        if is_speaker and (signer := self._signers.get(parse.quotation[first])):
            return {signer: 1}
        if parse.runs_on(first) and (earlier := self._speakers.get(parse.quotation[first - 1])) is not None:
            return links.beliefs[earlier + (not is_speaker)]
        mass = links.supported(spot)
        mass[self._new[spot]] = NEW_VOICE * links.newcomer(spot)
        for entity, factor in hindsight.items():
            mass[entity] = (mass[entity] + LATER) * factor
        for entity, is_called in self._named_in[parse.quotation[first]].items():
            if is_called:
                mass[entity] = mass[entity] * AGAINST if is_speaker else mass[entity] + CALLED
            else:
                mass[entity] *= OF_ONESELF
        if is_speaker:
            return _normal({one: value * (OF_ONESELF if one.plural else 1) for one, value in mass.items()})
        speaker = links.beliefs[spot - 1]
        return _normal({one: value * (1 + AGAINST - speaker.get(one, 0)) for one, value in mass.items()})

    def _of_mention(self, phrase: Phrase) -> Belief:
        links, spot = self.links, phrase.spot
        own = self._speakers.get(self.parse.quotation[phrase.head])
        own = own if own in links.beliefs else None
        if phrase.key == ("i",) and own is not None:
            return links.beliefs[own]
        if own is None and (voice := self._voice(phrase)):
            return {voice: 1}
        mass, form = links.supported(spot), phrase.key[0] if phrase.kind == "pronoun" else ""
        gender = form if form in ("he", "she") else phrase.gender
        chained = {self._best(self._spots.get(head, -1)) for head in self._chains.get(phrase.head, ())}
        speaker, listener = self._turn(phrase) if own is None else (self._best(own), None)
        voices = speaker or self.resolution.narrator, listener if self._has_two_voices else None
        for entity in mass:
            breaks = differ(gender, entity.gender) or (entity in voices and form not in ("", "we"))
            breaks |= self.parse.words[phrase.first] == "another"
            mass[entity] *= (AGAINST if breaks else 1) * (CHAINED if entity in chained else 1)
        if form == "you" and own is not None:
            for entity, belief in links.beliefs[own + 1].items():
                mass[entity] += YOU * belief * (1 - links.newcomer(spot))
        mass[new := self._new[spot]] = links.newcomer(spot)
        new.gender, new.plural = gender, phrase.plural or form in ("we", "they")
        return _normal(mass)

    def _turn(self, phrase: Phrase) -> Voices:
        return self.resolution.turns.get(self.parse.tokens[phrase.head].sentence_number, (None, None))

    def _voice(self, phrase: Phrase) -> Entity | None:
        """Whom its place alone shows "I" or "you" to be."""
        own = self._speakers.get(self.parse.quotation[phrase.head])
        speaker, listener = self._turn(phrase) if own is None else (self._best(own), self._best(own + 1))
        return {"i": speaker or self.resolution.narrator, "you": listener}.get(phrase.key[0])

    def _best(self, spot: int) -> Entity | None:
        return next(iter(self.links.beliefs.get(spot, ())), None)


def _normal(mass: Belief) -> Belief:
    """The likeliest few, in order."""
    total, best = sum(mass.values()), sorted(mass.items(), key=itemgetter(1), reverse=True)
    return {one: value / total for one, value in best[:KEPT] if value > 1e-4 * total}
