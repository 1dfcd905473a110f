"""The names by which others call the one who tells the story."""

from collections import Counter, defaultdict

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Phrase, Resolution
from storymind.characters.names import Form, form_of
from storymind.characters.people import People

# A name is the narrator's if it is mostly spoken, often as a call, and mostly answered by the narrator.
SPOKEN_SHARE, CALL_SHARE, ANSWERED_SHARE = 0.8, 0.3, 0.45
MIN_CALLS = 2


def narrators_names(parse: Parse, people: People, resolution: Resolution) -> set[Form]:
    speaking = {
        parse.paragraph(index): resolution.speech[quotation].voices[0]
        for index, quotation in enumerate(parse.quotation)
        if quotation in resolution.speech
    }
    uses: dict[Form, list[Phrase]] = defaultdict(list)
    for phrase in resolution.referents:
        if phrase.kind == "name":
            uses[form_of(phrase)].append(phrase)
    fewest = max(MIN_CALLS, len(resolution.phrases().get(resolution.narrator, ())) ** 0.5 / 8)
    found, told = set(), Counter[str]()
    for (_, words), named in uses.items():
        told[words[-1]] += sum(not parse.quotation[phrase.head] for phrase in named)
    for form, named in uses.items():
        spoken = [phrase for phrase in named if parse.quotation[phrase.head]]
        calls = [phrase for phrase in spoken if parse.is_vocative(phrase.first, phrase.last)]
        answers = Counter(
            other
            for paragraph in (parse.paragraph(call.head) for call in calls)
            for step in (-1, 1)
            if (other := speaking.get(paragraph + step)) is not speaking.get(paragraph)
        )
        del answers[None], answers[resolution.referents[named[0]][0]]
        if (
            len(calls) >= max(fewest, CALL_SHARE * len(named))
            and len(spoken) >= SPOKEN_SHARE * len(named)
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
