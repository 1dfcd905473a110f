"""Whom a pronoun means: the most prominent of the recent characters who fit it."""

import math
from collections import defaultdict

from storymind.annotate.syntax import SUBJECT
from storymind.characters.memory import WELL_KNOWN, Entity, Memory
from storymind.characters.mentions import Phrase

# In sentences: how far back the antecedent lies, if nothing has shown its gender.
REACH = 8
# What a mention counts for, against a named object's 1. It fades by the sentence, and by the mention since.
SUBJECT_WEIGHT, GENDERED, UNNAMED, ANIMAL = 3.0, 1.5, 0.6, 0.3
OTHER_VOICE, PRONOUN, OWN_CLAUSE, CHAINED = 0.2, 1.6, 4.0, 3.0
SENTENCE_FADE, MENTION_FADE = 0.5, 0.8


def resolve_pronoun(memory: Memory, phrase: Phrase) -> list[Entity]:
    speaker, listener = memory.voices
    quoted = memory.parse.quotation[phrase.head]
    match phrase.key[0]:
        case "i" | "we" if quoted:
            return [speaker] if speaker else []
        case "you":
            return [listener] if listener else []
        case "i":
            return [memory.narrator]
        case "we":
            return [memory.narrator, *_companions(memory, phrase)]
        case "he" | "she":
            return _singular(memory, phrase)
        case "they":
            return _plural(memory, phrase)
    return _creature(memory, phrase)


def _singular(memory: Memory, phrase: Phrase) -> list[Entity]:
    parse, gender = memory.parse, phrase.key[0]
    excluded = {*_clause_mates(memory, phrase), *memory.voices[: 1 + memory.has_two_voices]}

    def fits(entity: Entity) -> bool:
        return entity.gender in ("", gender) and not (
            entity.plural or entity.is_narrator or entity in excluded
        )

    prominence: dict[Entity, float] = defaultdict(float)
    fade = 1.0
    for earlier, entities in reversed(memory.recent):
        entity, distance = entities[0], memory.distance(earlier, phrase)
        if len(entities) == 1 and fits(entity) and (distance <= REACH or entity.gender):
            weights = (
                (SUBJECT_WEIGHT, memory.is_subject(earlier)),
                (GENDERED, entity.gender),
                (UNNAMED, not entity.is_named),
                (ANIMAL, entity.animal),
                (PRONOUN, earlier.key == phrase.key),
                (OTHER_VOICE, bool(parse.quotation[earlier.head]) != bool(parse.quotation[phrase.head])),
            )
            prominence[entity] += (
                fade * SENTENCE_FADE**distance * math.prod(weight for weight, holds in weights if holds)
            )
            fade *= MENTION_FADE
    if parse.tokens[phrase.head].relation == "nmod:poss" or parse.words[phrase.head].endswith("self"):
        for owner in _clause_subject(memory, phrase.head):
            if owner in prominence:
                prominence[owner] *= OWN_CLAUSE
    chained = _chained(memory, phrase)
    if len(chained) == 1 and fits(chained[0]):
        prominence[chained[0]] = CHAINED * prominence[chained[0]] + 0.1
    if prominence:
        return [max(prominence, key=prominence.__getitem__)]
    # "When he woke, Tom ...", or else somebody who is never named.
    ahead = (memory.at.get(index) for index in parse.in_sentence[parse.tokens[phrase.head].sentence_number])
    named = [
        memory.named[other.head]
        for other in ahead
        if other and other.kind == "name" and other.head > phrase.head and memory.is_subject(other)
    ]
    return [entity for entity in named if fits(entity)][:1] or [Entity(gender)]


def _creature(memory: Memory, phrase: Phrase) -> list[Entity]:
    """The creature of this sentence or the last, if "it" acts or owns, or if no thing was named since."""
    parse, token = memory.parse, memory.parse.tokens[phrase.head]
    for earlier, entities in reversed(memory.recent):
        if (
            memory.distance(earlier, phrase) > 1
            or parse.quotation[earlier.head] != parse.quotation[phrase.head]
        ):
            continue
        if len(entities) == 1 and entities[0].creature and not entities[0].plural:
            verb = parse.lemma(token.head) if token.head >= 0 and token.relation == "nsubj" else ""
            acts = verb in memory.people.speech_verbs or parse.words[phrase.head] != "it"
            is_dummy = parse.child(token.head, "cop") is not None or verb in (
                "be",
                "seem",
                "rain",
                "take",
                "happen",
            )
            thing = any(
                parse.tokens[i].pos == "NN" and i not in memory.at for i in range(earlier.head, phrase.head)
            )
            is_spoken_of = parse.quotation[phrase.head] and entities[0] in memory.voices
            may_be = (
                entities[0].animal
                and not is_dummy
                and not thing
                and (verb or len(entities[0].phrases) < WELL_KNOWN)
            )
            return entities if (acts or may_be) and not is_spoken_of else []
    return []


def _plural(memory: Memory, phrase: Phrase) -> list[Entity]:
    parse = memory.parse
    is_object = parse.words[phrase.head] == "them"
    things = (
        index
        for index in range(phrase.head - 1, max(phrase.head - 25, -1), -1)
        if parse.tokens[index].pos == "NNS"
    )
    thing = next(
        (
            index
            for index in things
            if index not in memory.at and parse.tokens[index].relation in (*SUBJECT, "obj")
        ),
        -1,
    )
    for earlier, entities in reversed(memory.recent):
        if memory.distance(earlier, phrase) > 3 or (is_object and earlier.head < thing):
            break
        if (len(entities) > 1 and earlier.key != ("we",)) or entities[0].plural:
            return entities
        if len(together := memory.conjoined(earlier)) > 1:
            return together
    return [] if is_object or thing >= 0 else memory.pair(phrase)


def _companions(memory: Memory, phrase: Phrase) -> list[Entity]:
    """Whom "we" covers besides the narrator."""
    near = [
        (earlier, found)
        for earlier, found in reversed(memory.recent)
        if memory.distance(earlier, phrase) <= 4
    ]
    for earlier, entities in near:
        together = entities if earlier.key == ("we",) else memory.conjoined(earlier)
        if memory.narrator in together and len(together) > 1:
            return [entity for entity in together if entity is not memory.narrator]
    own = [
        e for _, found in near for e in found if not e.animal and (e.owner is memory.narrator or e.is_named)
    ]
    return own[:1]


def _chained(memory: Memory, phrase: Phrase) -> list[Entity]:
    """Whom CoreNLP's coreference takes it for, if that was run."""
    chain = memory.chains.get(phrase.head, [])
    return next(
        (found for head in reversed(chain) if head < phrase.head and (found := memory.referents_at(head))), []
    )


def _clause_mates(memory: Memory, phrase: Phrase) -> list[Entity]:
    """In "Ann thanked her" and "Ann turned to look at her", "her" is not Ann."""
    parse, token = memory.parse, memory.parse.tokens[phrase.head]
    is_object = token.relation in ("obj", "iobj") or (
        token.relation == "obl" and parse.word_at(phrase.head, -1) in ("to", "at", "for", "of", "from")
    )
    return (
        _clause_subject(memory, phrase.head)
        if is_object and parse.words[phrase.head] in ("him", "her")
        else []
    )


def _clause_subject(memory: Memory, index: int) -> list[Entity]:
    parse = memory.parse
    for above in parse.ancestors(index):
        if (subject := parse.child(above, *SUBJECT)) is not None:
            return memory.referents_at(subject) if subject < index else []
        token = parse.tokens[above]
        # In "she asked Ann to help her", it is Ann who helps.
        if token.relation.startswith("acl") or (
            token.relation != "conj" and parse.is_clause(above) and parse.children(token.head, "obj", "iobj")
        ):
            break
    return []
