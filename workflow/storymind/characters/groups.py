"""The members of a "we" or a "they" that no noun stands for."""

import itertools

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase, Resolution, Voices

# How far back its members were mentioned: in mentions, and in sentences.
NEAR, REACH = 12, 4
PLURALS = (("we",), ("they",), ("couple",), ("both",), ("two",), ("pair",))


def name_members(parse: Parse, resolution: Resolution) -> None:
    """Those who were listed together, or else the last two. "We" takes in its speaker in any case."""
    referents = resolution.referents
    phrases = sorted(referents, key=lambda phrase: phrase.head)
    at = {phrase.head: phrase for phrase in phrases}
    bare = {
        entity
        for entity, own in resolution.phrases().items()
        if not entity.label and all(one.key in (("you",), *PLURALS) for one in own)
    }
    members: dict[Entity, list[Entity]] = {}
    gendered = {referents[one][0] for one in phrases if one.key in (("he",), ("she",))}
    # "Their" goes with its own sentence's subject, so it shows who is called so.
    by_they = {
        referents[one][0] for one in phrases if parse.words[one.head] in ("their", "themself")
    } - gendered
    for place, phrase in enumerate(phrases):
        [group], number = referents[phrase], parse.tokens[phrase.head].sentence_number
        speech = resolution.speech.get(parse.quotation[phrase.head])
        speaker, listener = (
            speech.voices if speech else resolution.turns.get(number, (resolution.narrator, None))
        )
        own = [speaker] if speaker and phrase.key == ("we",) else []
        if phrase.key not in PLURALS:
            continue
        near = [
            one
            for one in reversed(phrases[max(place - NEAR, 0) : place])
            if number - parse.tokens[one.head].sentence_number <= REACH
        ]
        if group in bare and group not in members:
            lists = (_listed(parse, one, at, resolution) for one in near)
            fitting = (one for one in lists if len(one) > 1 and (speaker in one) == bool(own))
            others = dict.fromkeys(
                e for one in near for e in referents[one] if e is not speaker and e not in bare
            )
            if own:
                close = (one for one in others if one.is_named or one.owner is speaker)
                guess = [*own, *[one for one in (listener, *close) if one][:1]]
            else:
                guess = [one for one in others if one is not listener and not one.plural][:2]
            members[group] = next(fitting, guess if len(guess) > 1 else [])
        if group in bare:
            referents[phrase] = members.get(group) or own or [group]
        elif not group.plural and (last := next((one for one in near if group in referents[one]), None)):
            # A link can lead to only one of those who were listed.
            referents[phrase] = list(dict.fromkeys([*own, *_listed(parse, last, at, resolution)]))
        elif own:
            referents[phrase] = list(dict.fromkeys([*own, group]))
        if phrase.key == ("they",) and referents[phrase] == [group] and not group.plural:
            beside = (one for one in near if parse.tokens[one.head].sentence_number == number)
            listed = next((own for one in beside if len(own := _listed(parse, one, at, resolution)) > 1), [])
            if listed or group in by_they:
                referents[phrase] = listed or [group]
                continue
            if group in gendered or len(_lately(parse, phrase, near, resolution, (speaker, listener))) > 1:
                pair = _with_another(group, near, resolution, (speaker, listener))
                referents[phrase] = members[group] = pair if len(pair) > 1 else members.get(group, pair)
            if near and any(token.pos == "NNS" for token in parse.tokens[near[0].head + 1 : phrase.head]):
                # As in "Ben bought apples. They were sour".
                referents[phrase] = []


def _lately(
    parse: Parse, pronoun: Phrase, near: list[Phrase], resolution: Resolution, voices: Voices
) -> set[Entity]:
    """Who is spoken of in its sentence and the one before."""
    number = parse.tokens[pronoun.head].sentence_number
    close = (one for one in near if number - parse.tokens[one.head].sentence_number <= 1)
    return {one for phrase in close for one in resolution.referents[phrase] if one not in voices}


def _with_another(linked: Entity, near: list[Phrase], resolution: Resolution, voices: Voices) -> list[Entity]:
    others = (one for phrase in near for one in resolution.referents[phrase] if one not in (linked, *voices))
    return [*itertools.islice(others, 1), linked]


def _listed(parse: Parse, phrase: Phrase, at: dict[int, Phrase], resolution: Resolution) -> list[Entity]:
    token = parse.tokens[phrase.head]
    first = token.head if token.relation == "conj" else phrase.head
    parts = (at[part] for part in (first, *parse.children(first, "conj")) if part in at)
    return list(dict.fromkeys(entity for part in parts for entity in resolution.referents[part]))
