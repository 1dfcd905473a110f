"""Names the characters that were found, or ties them to the cast that the input gave."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase
from storymind.core.labels import NARRATOR
from storymind.core.records import Cast, Character, GivenState

NARRATOR_WORDS = {"i", "me", "myself", "narrator"}
FILLER = {"the", "a", "an", "my", "his", "her", "their", "our", "s"}
MENTIONS_PER_ALIAS = 30
PRONOUN_SETS = {"he": "he/him", "she": "she/her", "they": "they/them", "it": "it/its", "i": "I/me"}


class Member(NamedTuple):
    character: Character
    entities: list[Entity]
    phrases: list[Phrase]


def name_words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower())) - FILLER


def proper_words(given_names: Iterable[str]) -> set[str]:
    """The last word of each given name, which the text may use in a way that our lists do not know."""
    return (
        {words[-1] for name in given_names if (words := re.findall(r"\w+", name.lower()))}
        - NARRATOR_WORDS
        - FILLER
    )


def christen(entities: Mapping[Entity, list[Phrase]], parse: Parse) -> None:
    """The plain name goes to whoever is mentioned most."""
    uses: Counter[str] = Counter()
    for entity in sorted(entities, key=lambda entity: -len(entities[entity])):
        name = _name(entity, entities, parse)
        uses[name.casefold()] += 1
        entity.name = f"{name} ({uses[name.casefold()]})" if uses[name.casefold()] > 1 else name


def found_cast(entities: Mapping[Entity, list[Phrase]], parse: Parse) -> list[Member]:
    return [
        _member(number, one.name, one.is_narrator or bool(one.label), {one: phrases}, parse)
        for number, (one, phrases) in enumerate(entities.items(), 1)
    ]


def given_cast(
    states: list[GivenState], entities: Mapping[Entity, list[Phrase]], parse: Parse
) -> list[Member]:
    """An entity goes to the given character whose marked words it has, or who shares most words with it."""
    names, marked = list(dict.fromkeys(state.character for state in states)), defaultdict(list)
    for state in states:
        marked[state.mention].append(state.character)
    same: dict[str, dict[Entity, list[Phrase]]] = {name: {} for name in names}
    words = {name: name_words(name) for name in names}
    narrators = [name for name in names if words[name] and words[name] <= NARRATOR_WORDS]
    for entity, phrases in entities.items():
        forms = [name_words(alias) for alias in _aliases(phrases, parse)]
        overlap = {
            name: max(
                (len(form & words[name]) / len(form | words[name]) for form in forms if form), default=0
            )
            for name in names
        }
        words_of_it = (token for one in phrases for token in parse.tokens[one.first : one.last + 1])
        heads = {parse.tokens[one.head].start for one in phrases}
        heads |= {token.start for token in words_of_it if token.pos == "NNP" and entity.is_named}
        votes = Counter(name for head in sorted(heads) for name in marked.get(head, ()))
        alike = sorted(filter(overlap.__getitem__, names), key=overlap.__getitem__)[-1:]
        for name in [name for name, _ in votes.most_common(1)] or (
            narrators[:1] if entity.is_narrator else alike
        ):
            same[name][entity] = phrases
    return [
        _member(number, name, name in narrators, same[name], parse) for number, name in enumerate(names, 1)
    ]


def give_roles(cast: Cast) -> None:
    """By sentences, against the foremost character's. The powers suit five sentences and a novel alike."""
    counts = Counter(node.character_id for node in cast.nodes)
    most = max(counts.values(), default=0)
    for one in cast.characters:
        count = counts[one.character_id]
        role = "main" if count >= most ** (2 / 3) else "minor" if count >= most ** (1 / 3) else "passing"
        one.role = role if count else ""


def _member(
    number: int, name: str, is_narrator: bool, parts: dict[Entity, list[Phrase]], parse: Parse
) -> Member:
    by_head = {phrase.head: phrase for own in parts.values() for phrase in own}
    phrases = [by_head[head] for head in sorted(by_head)]
    used = Counter(phrase.key[0] for phrase in phrases if phrase.kind == "pronoun")
    # "They" and the "I" of dialogue say little about a character who is also "he" or "she".
    is_unnamed_voice = is_narrator and not any(part.label for part in parts)
    order = ["i"] if is_unnamed_voice else [*sorted(("he", "she"), key=used.__getitem__, reverse=True), "it"]
    if any(phrase.plural for phrase in phrases[:1]):
        order = ["they"]
    pronouns = next((PRONOUN_SETS[form] for form in order if used[form] or is_unnamed_voice), "")
    aliases = [alias for alias in _aliases(phrases, parse) if alias.casefold() != name.casefold()]
    return Member(Character(number, name, aliases, is_narrator, pronouns), list(parts), phrases)


def _aliases(phrases: list[Phrase], parse: Parse) -> list[str]:
    """Names, and then descriptions that are more than passing; the most used first."""
    fewest = {"name": 1, "noun": len(phrases) / MENTIONS_PER_ALIAS}
    aliases: dict[str, str] = {}
    for kind in ("name", "noun"):
        counts = Counter(parse.text(phrase.first, phrase.last) for phrase in phrases if phrase.kind == kind)
        for text, count in counts.most_common(10):
            if count >= fewest[kind]:
                aliases.setdefault(text.casefold(), text)
    return list(aliases.values())


def _name(entity: Entity, entities: Mapping[Entity, list[Phrase]], parse: Parse) -> str:
    if entity.is_narrator:
        return NARRATOR
    phrases = entities.get(entity, [])
    names = Counter(parse.text(phrase.first, phrase.last) for phrase in phrases if phrase.kind == "name")
    if entity.label and all(len(name.split()) <= len(entity.label.split()) for name in names):
        return entity.label
    if names:
        usual = [name for name, count in names.items() if 5 * count >= max(names.values())]
        commonest = names.most_common(1)[0][0]
        usual += [name for name, count in names.items() if count >= 5 and name.startswith(f"{commonest} ")]
        name = max(usual, key=lambda name: (len(name.removeprefix("Miss ").split()), names[name]))
        return (
            name.title() if name[0].isalpha() and (name.islower() or (name.isupper() and name[3:])) else name
        )
    nouns = [phrase for phrase in phrases if phrase.kind == "noun"]
    if not nouns:
        return phrases[0].key[0].title() if phrases else "Somebody"
    forms = Counter(_noun_name(noun, parse) for noun in nouns)
    text = forms.most_common(1)[0][0]
    if entity.owner and (entity.owner.is_narrator or entity.owner.is_named):
        whose = "My" if entity.owner.is_narrator else f"{_name(entity.owner, entities, parse)}'s"
        return f"{whose} {text.lower()}"
    return text[0].upper() + text[1:]


def _noun_name(noun: Phrase, parse: Parse) -> str:
    """The noun, with the word before it in "bus driver" and "the White Rabbit"."""
    before = parse.tokens[noun.head - 1]
    joined = noun.head > noun.first and (
        before.relation == "compound" or (before.word.istitle() and noun.head - 1 > noun.first)
    )
    return parse.text(noun.head - joined, noun.last)
