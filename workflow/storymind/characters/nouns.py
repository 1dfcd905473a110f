"""Whom a noun such as "her mother" or "the Admiral" means."""

from storymind.annotate.syntax import SUBJECT
from storymind.characters.memory import WELL_KNOWN, Entity, Memory, differ
from storymind.characters.mentions import Phrase

# In sentences: how long "the man" can still mean the same man, and "a man" or "men".
REACH, CLOSE_REACH = 25, 4
INDEFINITE = {"a", "an", "some", "such", "many", "few", "other", "another"}


def resolve_noun(memory: Memory, phrase: Phrase) -> list[Entity]:
    owner = memory.owner_of(phrase)
    is_name = _is_used_as_name(memory, phrase)
    known = _titled(memory, phrase, owner) or (
        memory.established.get((owner, phrase.key)) if owner or is_name else None
    )
    # "My aunt, Agnes and I" and "the King, the Queen" are lists, whatever the parser says.
    if known and len(known.phrases) >= WELL_KNOWN:
        return [known]
    same = _described(memory, phrase)
    if same and any(differ(phrase.gender, e.gender) or (is_name and not e.is_named) for e in same):
        same = None
    if same is None and (listener := memory.voices[1]) and _addresses(memory, phrase, listener):
        memory.passing.add(phrase.head)
        return [listener]
    if same is None:
        found = known or _earlier(memory, phrase, owner)
        if not found and phrase.key[0] == "couple" and (pair := memory.pair(phrase)):
            return pair
        same = [
            found
            or Entity(phrase.gender, phrase.plural, phrase.animal, phrase.animal or is_name, owner=owner)
        ]
    if len(same) == 1 and len(same[0].phrases) < WELL_KNOWN:
        same[0].animal |= phrase.animal
        same[0].creature |= phrase.animal
    # "My mother" is whoever was first so called, however many mothers came since. So is "the Queen".
    is_kin = phrase.key[0] not in memory.people.generic and (
        phrase.gender or not same[0].is_named if same else False
    )
    if len(same) == 1 and (is_kin if owner else is_name) and len(same[0].phrases) < WELL_KNOWN:
        memory.established.setdefault((owner, phrase.key), same[0])
    return same


def _addresses(memory: Memory, phrase: Phrase, listener: Entity) -> bool:
    return (
        memory.parse.is_vocative(phrase.first, phrase.last)
        and phrase.plural == listener.plural
        and not differ(phrase.gender, listener.gender)
    )


def _described(memory: Memory, phrase: Phrase) -> list[Entity] | None:
    """Whom a noun describes, in "her friend Sue", "Sue, her friend" and "Sue is a nurse"."""
    parse, head = memory.parse, phrase.head
    skip = 1 + (parse.word_at(head, 1) in (",", "named", "called"))
    for other in (memory.at.get(head + skip + extra) for extra in range(3)):
        if other and other.kind == "name" and other.first == head + skip and not phrase.plural:
            attached = head == parse.tokens[other.head].head and parse.tokens[other.head].relation == "appos"
            if parse.word_at(head, 1) not in (",", "") or attached:
                return [memory.named[other.head]]
    before = memory.referents_at(parse.tokens[head].head) if parse.tokens[head].relation == "appos" else []
    if before and phrase.plural == (len(before) > 1 or before[0].plural):
        return before
    if parse.child(head, "cop") is not None and (subject := memory.referents_at(parse.child(head, *SUBJECT))):
        conjoined = parse.children(parse.child(head, *SUBJECT) or 0, "conj")
        return list(dict.fromkeys(subject + [e for other in conjoined for e in memory.referents_at(other)]))
    governor = parse.tokens[head].head
    if parse.tokens[head].relation == "acl:relcl" and parse.child(head, "cop") is not None:
        return memory.referents_at(governor)
    if parse.word_at(phrase.first, -1) in ("as", "like", "be", "become", "became", "being") or (
        governor >= 0 and parse.lemma(governor) == "become" and governor < head
    ):
        return []
    return None


def _titled(memory: Memory, phrase: Phrase, owner: Entity | None) -> Entity | None:
    """As "the Admiral" is Admiral Croft: the latest bearer of that title, or else the one named most."""
    if owner or phrase.plural or memory.parse.words[phrase.first] != "the":
        return None
    bearers = memory.titled.get(phrase.key[0], [])
    near = (
        entities[0]
        for earlier, entities in reversed(memory.recent)
        if earlier.title and entities[0] in bearers
    )
    return next(near, bearers[0] if bearers and _is_used_as_name(memory, phrase) else None)


def _earlier(memory: Memory, phrase: Phrase, owner: Entity | None) -> Entity | None:
    words = memory.parse.words[phrase.first : phrase.head]
    if {"other", "another"} & set(words):
        return None
    indefinite = bool(words) and words[0] in INDEFINITE
    for entity, last in reversed(memory.bearers[phrase.key].items()):
        if (
            entity is owner
            or entity.is_narrator
            or (owner and (memory.owner_of(last) or entity.owner or owner) is not owner)
        ):
            continue
        if indefinite and (entity.is_named or phrase.key[0] in memory.people.generic):
            continue
        is_close = (
            indefinite
            or (entity.is_named and len(entity.phrases) >= WELL_KNOWN)
            or (owner and not memory.owner_of(last))
        )
        if memory.distance(last, phrase) <= (CLOSE_REACH if is_close else REACH):
            return entity
    if words[:1] == ["the"] and phrase.key[0] in memory.people.generic and phrase.gender:
        fitting = (
            e
            for earlier, found in reversed(memory.recent)
            for e in found
            if memory.distance(earlier, phrase) <= 2 and e.gender == phrase.gender and not e.is_named
        )
        return next(fitting, None)
    return None


def _is_used_as_name(memory: Memory, phrase: Phrase) -> bool:
    return memory.parse.tokens[phrase.head].word.istitle() and bool(memory.parse.word_at(phrase.head, -1))
