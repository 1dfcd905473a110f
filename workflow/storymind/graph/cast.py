"""Resolves a story's phrases to characters, in reading order.

CoreNLP's coreference chains propose a pronoun's antecedent. They leave many pronouns unlinked, so where
a chain offers nobody of the right gender, the most prominent recent character who fits is taken.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from storymind.graph.dialogue import find_voices
from storymind.graph.mentions import Phrase, find_phrases
from storymind.graph.names import Form, form_of, group_names, name_genders
from storymind.graph.people import People
from storymind.graph.syntax import SUBJECT, Parse
from storymind.records import Annotation

RECENT_MENTIONS = 60
# In sentences: how long "the man" can still mean the same man, and a pronoun its antecedent.
NOUN_REACH, PRONOUN_REACH = 25, 8


@dataclass(eq=False)
class Entity:
    gender: str = ""
    plural: bool = False
    animal: bool = False
    is_narrator: bool = False
    owner: "Entity | None" = None
    phrases: list[Phrase] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return any(phrase.kind == "name" for phrase in self.phrases[:5])


def find_entities(
    annotation: Annotation, parse: Parse, people: People, known_names: set[str]
) -> list[Entity]:
    """The story's characters, in order of their first mention."""
    return _Resolver(annotation, parse, people, find_phrases(parse, people, known_names)).run()


def _differ(gender: str, other: str) -> bool:
    return bool(gender and other and gender != other)


class _Resolver:
    def __init__(self, annotation: Annotation, parse: Parse, people: People, phrases: list[Phrase]) -> None:
        self.parse, self.people, self.phrases = parse, people, phrases
        self.at = {index: phrase for phrase in phrases for index in (phrase.last, phrase.head)}
        chains: dict[int, list[int]] = defaultdict(list)
        for link in annotation.coreferences:
            chains[link.chain].append(link.head)
        # For a token, the heads of all the mentions in its chain.
        self.chains = {head: heads for heads in chains.values() for head in heads}
        self.referents: dict[int, list[Entity]] = {}
        self.recent: deque[tuple[Phrase, list[Entity]]] = deque(maxlen=RECENT_MENTIONS)
        self.narrator = Entity(is_narrator=True)
        self.by_noun: dict[tuple[str, ...], deque[Entity]] = defaultdict(
            lambda: deque(maxlen=RECENT_MENTIONS)
        )
        self.entities: dict[Entity, None] = {}
        self.named = self._named_entities()

    def run(self) -> list[Entity]:
        in_dialogue = []
        for phrase in self.phrases:
            if (
                self.parse.quotation[phrase.head]
                and phrase.kind == "pronoun"
                and phrase.key[0] in ("i", "we", "you")
            ):
                in_dialogue.append(phrase)
            else:
                self._link(phrase, self._resolve(phrase))
        found = ((phrase, self.referents.get(phrase.head, [])) for phrase in self.phrases)
        voices = find_voices(self.parse, self.people, ((p, who[0]) for p, who in found if len(who) == 1))
        for phrase in in_dialogue:
            speaker, listener = voices.get(self.parse.paragraph(phrase.head), (None, None))
            if meant := listener if phrase.key == ("you",) else speaker:
                self._link(phrase, [meant])
        cast = [entity for entity in self.entities if self._is_character(entity)]
        for entity in cast:
            entity.phrases.sort(key=lambda phrase: phrase.head)
        return sorted(cast, key=lambda entity: entity.phrases[0].head)

    def _link(self, phrase: Phrase, entities: list[Entity]) -> None:
        if not entities:
            return
        self.referents[phrase.head] = entities
        self.recent.append((phrase, entities))
        for entity in entities:
            entity.phrases.append(phrase)
            self.entities[entity] = None
        if len(entities) == 1 and not entities[0].gender:
            entities[0].gender = phrase.key[0] if phrase.key in (("he",), ("she",)) else phrase.gender

    def _resolve(self, phrase: Phrase) -> list[Entity]:
        if phrase.kind == "name":
            return [self.named[form_of(phrase)]]
        if phrase.kind == "noun":
            return self._noun(phrase)
        match phrase.key[0]:
            case "i":
                return [self.narrator]
            case "we":
                return [self.narrator, *self._companions(phrase)]
            case "he" | "she":
                return self._singular(phrase)
            case "they":
                return self._plural(phrase)
            case "it":
                return [entity for entity in self._antecedent(phrase) if entity.animal]
        return []

    def _named_entities(self) -> dict[Form, Entity]:
        names = [phrase for phrase in self.phrases if phrase.kind == "name"]
        genders = name_genders(self.phrases, self.chains, self.parse, self.people)
        entities: dict[Form, Entity] = defaultdict(Entity)
        fullest = group_names(names, genders)
        for phrase in names:
            entity = entities[fullest[form_of(phrase)]]
            entity.gender = phrase.gender or entity.gender or genders.get(form_of(phrase), "")
            entity.plural = phrase.plural
        return {form: entities[full] for form, full in fullest.items()}

    def _noun(self, phrase: Phrase) -> list[Entity]:
        same = self._described(phrase)
        # "The King, the Queen" is a list, whatever the parser says.
        is_name = self._is_used_as_name(phrase)
        if same and any(_differ(phrase.gender, e.gender) or (is_name and not e.is_named) for e in same):
            same = None
        if same is None:
            possessor = self.parse.child(phrase.head, "nmod:poss")
            owner = next(iter(self._referents_at(possessor)), None)
            same = [
                self._earlier(phrase, owner)
                or Entity(phrase.gender, phrase.plural, phrase.animal, owner=owner)
            ]
            if phrase.key[0] == "couple" and not same[0].phrases:
                return self._pair(phrase) or same
        if len(same) == 1:
            same[0].animal |= phrase.animal
            if same[0] in (bearers := self.by_noun[phrase.key]):
                bearers.remove(same[0])
            bearers.append(same[0])
        return same

    def _described(self, phrase: Phrase) -> list[Entity] | None:
        """Whom a noun describes, in "her friend Sue", "Sue, her friend" and "Sue is a nurse"."""
        parse, head = self.parse, phrase.head
        skip = 1 + (parse.word_at(head, 1) in (",", "named", "called"))
        for other in (self.at.get(head + skip + extra) for extra in range(3)):
            if other and other.kind == "name" and other.first == head + skip and not phrase.plural:
                attached = (
                    head == parse.tokens[other.head].head and parse.tokens[other.head].relation == "appos"
                )
                if parse.word_at(head, 1) not in (",", "") or attached:
                    return [self.named[form_of(other)]]
        if parse.tokens[head].relation == "appos" and (before := self._referents_at(parse.tokens[head].head)):
            return before
        if parse.child(head, "cop") is not None and (
            subject := self._referents_at(parse.child(head, *SUBJECT))
        ):
            conjoined = parse.children(parse.child(head, *SUBJECT) or 0, "conj")
            return list(
                dict.fromkeys(subject + [e for other in conjoined for e in self._referents_at(other)])
            )
        governor = parse.tokens[head].head
        if parse.word_at(phrase.first, -1) in ("as", "like", "be", "become", "became", "being") or (
            governor >= 0 and parse.lemma(governor) == "become" and governor < head
        ):
            return []
        return None

    def _earlier(self, phrase: Phrase, owner: Entity | None) -> Entity | None:
        determiner = self.parse.words[phrase.first]
        if determiner == "another" or "other" in self.parse.words[phrase.first : phrase.head]:
            return None
        # The latest first, but "my mother" is whoever was so called before, however many mothers came since.
        bearers = sorted(self.by_noun[phrase.key], key=lambda e: bool(owner and e.owner is owner))
        for entity in reversed(bearers):
            near = self._distance(entity.phrases[-1], phrase) <= (
                4 if determiner in ("a", "an") else NOUN_REACH
            )
            if owner and entity.owner:
                if entity.owner is owner and (near or not entity.is_named or phrase.gender):
                    return entity
            elif entity is not owner and (near or self._is_used_as_name(phrase)):
                return entity
        if determiner == "the" and phrase.key[0] in self.people.generic and phrase.gender:
            fitting = [
                e
                for earlier, found in reversed(self.recent)
                for e in found
                if self._distance(earlier, phrase) <= 2 and e.gender == phrase.gender and not e.is_named
            ]
            return next(iter(fitting), None)
        return None

    def _singular(self, phrase: Phrase) -> list[Entity]:
        gender = phrase.key[0]
        excluded = self._clause_mate(phrase)

        def fits(entity: Entity) -> bool:
            return entity.gender in ("", gender) and not (
                entity.plural or entity.is_narrator or entity in excluded
            )

        prominence: dict[Entity, float] = defaultdict(float)
        for earlier, entities in self.recent:
            distance = self._distance(earlier, phrase)
            if len(entities) == 1 and fits(entities[0]) and (distance <= PRONOUN_REACH or entities[0].gender):
                weight = (3 if self._is_subject(earlier) else 1) * (1.5 if entities[0].gender else 1)
                weight *= 1 if entities[0].is_named else 0.6
                prominence[entities[0]] += weight * (0.3 if entities[0].animal else 1) * 0.5**distance
        chained = self._antecedent(phrase)
        if len(chained) == 1 and fits(chained[0]):
            prominence[chained[0]] = 3 * prominence[chained[0]] + 0.1
        if prominence:
            return [max(prominence, key=prominence.__getitem__)]
        # "When he woke, Tom ...", or else somebody who is never named.
        ahead = (
            self.at.get(index)
            for index in self.parse.in_sentence[self.parse.tokens[phrase.head].sentence_number]
        )
        named = [
            self.named[form_of(other)]
            for other in ahead
            if other and other.kind == "name" and other.head > phrase.head and self._is_subject(other)
        ]
        return [entity for entity in named if fits(entity)][:1] or [Entity(gender)]

    def _plural(self, phrase: Phrase) -> list[Entity]:
        chain = self.chains.get(phrase.head, [])
        things = [
            head
            for head in chain
            if head < phrase.head and self.parse.tokens[head].pos == "NNS" and head not in self.at
        ]
        if things and (self.parse.words[phrase.head] == "them" or not self._has_group(phrase)):
            return []
        for earlier, entities in reversed(self.recent):
            if self._distance(earlier, phrase) > 3:
                break
            if (len(entities) > 1 and earlier.key != ("we",)) or entities[0].plural:
                return entities
            if len(together := self._conjoined(earlier)) > 1:
                return together
        return [] if self.parse.words[phrase.head] == "them" else self._pair(phrase)

    def _has_group(self, phrase: Phrase) -> bool:
        return any(
            self._distance(earlier, phrase) <= 2
            and (len(entities) > 1 or entities[0].plural or len(self._conjoined(earlier)) > 1)
            for earlier, entities in self.recent
        )

    def _pair(self, phrase: Phrase) -> list[Entity]:
        near = dict.fromkeys(
            entity
            for earlier, entities in reversed(self.recent)
            for entity in entities
            if self._distance(earlier, phrase) <= 3 and not entity.is_narrator
        )
        return list(near)[:2] if len(near) >= 2 else []

    def _companions(self, phrase: Phrase) -> list[Entity]:
        """Whom "we" covers besides the narrator."""
        near = [
            (earlier, found)
            for earlier, found in reversed(self.recent)
            if self._distance(earlier, phrase) <= 4
        ]
        for earlier, entities in near:
            together = entities if earlier.key == ("we",) else self._conjoined(earlier)
            if self.narrator in together and len(together) > 1:
                return [entity for entity in together if entity is not self.narrator]
        own = [
            e for _, found in near for e in found if not e.animal and (e.owner is self.narrator or e.is_named)
        ]
        return own[:1]

    def _conjoined(self, phrase: Phrase) -> list[Entity]:
        token = self.parse.tokens[phrase.head]
        first = token.head if token.relation == "conj" else phrase.head
        return list(
            dict.fromkeys(
                e for part in [first, *self.parse.children(first, "conj")] for e in self._referents_at(part)
            )
        )

    def _antecedent(self, phrase: Phrase) -> list[Entity]:
        chain = self.chains.get(phrase.head, [])
        return next(
            (found for head in reversed(chain) if head < phrase.head and (found := self._referents_at(head))),
            [],
        )

    def _clause_mate(self, phrase: Phrase) -> list[Entity]:
        """In "Ann thanked her", "her" is not Ann."""
        token = self.parse.tokens[phrase.head]
        if token.relation in ("obj", "iobj") and self.parse.words[phrase.head] in ("him", "her"):
            return self._referents_at(self.parse.child(token.head, "nsubj"))
        return []

    def _is_character(self, entity: Entity) -> bool:
        if not entity.animal or entity.is_named or entity.owner:
            return True
        # A stray animal is a character if it does something.
        tokens = self.parse.tokens
        subjects = [tokens[phrase.head] for phrase in entity.phrases if self._is_subject(phrase)]
        acts = any(
            token.relation == "nsubj" and tokens[token.head].pos.startswith("VB") for token in subjects
        )
        return acts or (bool(subjects) and len(entity.phrases) > 1)

    def _referents_at(self, index: int | None) -> list[Entity]:
        return self.referents.get(self.at[index].head, []) if index in self.at else []

    def _is_used_as_name(self, phrase: Phrase) -> bool:
        return self.parse.tokens[phrase.head].word.istitle() and bool(self.parse.word_at(phrase.head, -1))

    def _is_subject(self, phrase: Phrase) -> bool:
        return self.parse.tokens[phrase.head].relation in SUBJECT

    def _distance(self, earlier: Phrase, later: Phrase) -> int:
        return abs(
            self.parse.tokens[later.head].sentence_number - self.parse.tokens[earlier.head].sentence_number
        )
