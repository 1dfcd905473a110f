"""The names by which others call the one who tells the story, and their kin."""

from collections import Counter, defaultdict

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.entities import Entity, Phrase, Resolution, differ
from storymind.characters.names import Form, form_of
from storymind.characters.people import People

# A name is the narrator's if it is mostly spoken, often as a call, and mostly answered by the narrator.
SPOKEN_SHARE, CALL_SHARE, ANSWERED_SHARE = 0.8, 0.3, 0.45
MIN_CALLS, KIN_ANSWERS, KIN_SHARE = 2, 5, 0.35
# The narration hardly ever has it as a subject.
ACTING_SHARE = 0.1


def narrators_names(parse: Parse, people: People, resolution: Resolution) -> set[Form]:
    speaking = _speaking(parse, resolution)
    uses: dict[Form, list[Phrase]] = defaultdict(list)
    for phrase in resolution.referents:
        if phrase.kind == "name":
            uses[form_of(phrase)].append(phrase)
    fewest = max(MIN_CALLS, len(resolution.phrases().get(resolution.narrator, ())) ** 0.5 / 8)
    found, told = set(), Counter[str]()
    for (_, words), named in uses.items():
        told[words[-1]] += sum(not parse.quotation[phrase.head] for phrase in named)
    for form, named in uses.items():
        acts = sum(
            not parse.quotation[one.head] and parse.tokens[one.head].relation in SUBJECT for one in named
        )
        spoken = [phrase for phrase in named if parse.quotation[phrase.head]]
        calls = [phrase for phrase in spoken if parse.is_vocative(phrase.first, phrase.last)]
        answers = _answers(parse, speaking, calls, resolution.referents[named[0]][0])
        if (
            len(calls) >= max(fewest, CALL_SHARE * len(named))
            and len(spoken) >= SPOKEN_SHARE * len(named)
            and acts <= ACTING_SHARE * len(calls)
            and told[form[1][-1]] < len(calls)
            and answers[resolution.narrator] > ANSWERED_SHARE * answers.total()
        ):
            found.add(form)
    # If he is called Mr. Copperfield, he is the David Copperfield of whom others speak.
    surnames = {(form[1][-1], uses[form][0].gender) for form in found}
    return found | {
        (title, words)
        for title, words in uses
        for name, gender in surnames
        if len(words) == 2 and words[1] == name and words[0] in people.first_names_of(gender)
    }


def join_called_kin(parse: Parse, resolution: Resolution) -> None:
    """If "my aunt" answers to "Miss Trotwood", that is her name."""
    speaking, phrases, into = _speaking(parse, resolution), resolution.phrases(), {}
    for entity, own in phrases.items():
        spoken = (one for one in own if one.kind == "name" and parse.quotation[one.head])
        calls = [one for one in spoken if parse.is_vocative(one.first, one.last)]
        if entity.is_named and not entity.is_narrator and (answers := _answers(parse, speaking, calls, None)):
            [(kin, count)] = answers.most_common(1)
            is_kin = kin and kin.owner is resolution.narrator and not (kin.is_named or kin.is_narrator)
            is_answered = count >= max(KIN_ANSWERS, KIN_SHARE * answers.total())
            if kin and is_kin and is_answered and not differ(kin.gender, entity.gender):
                into[entity] = kin
    for kin in into.values():
        kin.is_named = True
    resolution.join(into)


def _speaking(parse: Parse, resolution: Resolution) -> dict[int, Entity | None]:
    """By paragraph."""
    return {
        parse.paragraph(index): resolution.speech[quotation].voices[0]
        for index, quotation in enumerate(parse.quotation)
        if quotation in resolution.speech
    }


def _answers(
    parse: Parse, speaking: dict[int, Entity | None], calls: list[Phrase], but: Entity | None
) -> Counter[Entity | None]:
    """Who else speaks just before and after the calls."""
    return Counter(
        other
        for paragraph in (parse.paragraph(call.head) for call in calls)
        for step in (-1, 1)
        if (other := speaking.get(paragraph + step)) not in (speaking.get(paragraph), None, but)
    )
