"""The characters that a script's labels, or a letter's signature, name."""

import re
from collections import defaultdict

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase, Voices
from storymind.characters.names import Form, form_of, standard_title
from storymind.characters.people import People


def label_words(parse: Parse) -> set[str]:
    """They are names wherever they have a capital."""
    return {
        word
        for label in {turn.speaker for turn in parse.turns.values()}
        for word in _words(label)
        if len(word) > 2
    }


def turn_voices(
    parse: Parse, people: People, phrases: list[Phrase], named: dict[int, Entity]
) -> dict[int, Voices]:
    """The speaker and the listener, by sentence. Names in `named` that mean a label go to its character."""
    turns = list({id(turn): turn for turn in parse.turns.values()}.values())
    entities = _entities(parse, people)
    _join_names(entities, phrases, named)
    by_label = {
        label: entities[_form(label, people)]
        for turn in turns
        for label in (turn.speaker, turn.addressee)
        if label
    }
    speakers = [by_label[turn.speaker] for turn in turns]
    called: dict[int, Entity] = {}
    labelled = set(speakers)
    for phrase in phrases:
        turn = parse.turns.get(parse.tokens[phrase.head].sentence_number)
        if turn and named.get(phrase.head) in labelled and parse.is_set_off(phrase.first, phrase.last):
            called.setdefault(id(turn), named[phrase.head])
    voices = {}
    for place, (turn, speaker) in enumerate(zip(turns, speakers, strict=True)):
        near = [*reversed(speakers[max(place - 2, 0) : place]), *speakers[place + 1 : place + 3]]
        others = [by_label.get(turn.addressee), called.get(id(turn)), *near * turn.is_spoken]
        voices[id(turn)] = speaker, next((other for other in others if other and other is not speaker), None)
    return {number: voices[id(turn)] for number, turn in parse.turns.items()}


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", label.casefold())


def _form(label: str, people: People) -> Form:
    first, *rest = _words(label) or [label]
    return (
        (standard_title(first), tuple(rest)) if rest and first in people.title_kinds else ("", (first, *rest))
    )


def _entities(parse: Parse, people: People) -> dict[Form, Entity]:
    """Two labels of a script are two people, but a writer may sign as Robert Walton, R. Walton and R. W."""
    labels = {
        label: turn.is_spoken
        for turn in parse.turns.values()
        for label in (turn.speaker, turn.addressee)
        if label
    }
    entities: dict[Form, Entity] = {}
    for label in sorted(labels, key=len, reverse=True):
        title, words = form = _form(label, people)
        same = [
            one
            for other, one in entities.items()
            if other == form or (not labels[label] and _fits(form, other))
        ]
        by_name = (kind for kind, names in people.first_names.items() if words[0] in names)
        gender = people.title_kinds.get(title, next(by_name, "")).replace("any", "")
        entities[form] = same[0] if same else Entity(gender, is_named=True, label=label)
    return entities


def _fits(short: Form, full: Form) -> bool:
    (title, words), (full_title, all_words) = short, full
    if title and (title != full_title if full_title else title not in ("mr", "dr") and words != all_words):
        return False
    if len(words) == len(all_words):
        return all(a == b or (len(a) == 1 and b[0] == a) for a, b in zip(words, all_words, strict=True))
    return words in (all_words[:1], all_words[-1:])


def _join_names(entities: dict[Form, Entity], phrases: list[Phrase], named: dict[int, Entity]) -> None:
    forms: dict[Entity, set[Form]] = defaultdict(set)
    for phrase in phrases:
        if phrase.kind == "name":
            forms[named[phrase.head]].add(form_of(phrase))
    joined: dict[Entity, Entity] = {}
    for entity, own in forms.items():
        exact = {entities[form] for form in own if form in entities}
        # A label is also the first name of a fuller one, but a shared surname shows nothing.
        close = {
            one
            for label, one in entities.items()
            for form in own
            if _fits(form, label) or (_fits(label, form) and label[1][0] == form[1][0] and not form[0])
        }
        if len(found := exact or close) == 1:
            joined[entity] = found.pop()
            joined[entity].gender = joined[entity].gender or entity.gender
    named |= {head: joined[entity] for head, entity in named.items() if entity in joined}
