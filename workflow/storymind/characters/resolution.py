"""Resolves a story's phrases to characters: the narration first, and then what its speakers say."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from storymind.annotate.syntax import Parse
from storymind.characters.aliases import spelling
from storymind.characters.dialogue import find_voices
from storymind.characters.memory import Entity, Memory
from storymind.characters.mentions import Phrase, find_phrases
from storymind.characters.names import name_entities
from storymind.characters.nouns import resolve_noun
from storymind.characters.people import People
from storymind.characters.pronouns import resolve_pronoun
from storymind.characters.voices import label_words, turn_voices
from storymind.core.labels import NARRATOR
from storymind.core.records import Annotation

# A name is the narrator's if it is mostly spoken, often as a call, and mostly answered by the narrator.
SPOKEN_SHARE, CALL_SHARE, ANSWERED_SHARE = 0.8, 0.3, 0.45
MIN_CALLS = 2
LONG_STORY = 200  # sentences


def find_entities(
    annotation: Annotation, parse: Parse, people: People, known_names: set[str], aliases: Mapping[str, str]
) -> tuple[list[Entity], Memory]:
    """The story's characters, in order of their first mention, and what was learnt of who speaks."""
    chains: dict[int, list[int]] = defaultdict(list)
    for link in annotation.coreferences:
        chains[link.chain].append(link.head)
    # For a token, the heads of all the mentions in its chain.
    chained = {head: heads for heads in chains.values() for head in heads}
    listed = {alias.split()[-1] for alias, meant in aliases.items() if meant and alias != spelling(NARRATOR)}
    phrases = [
        phrase
        for phrase in find_phrases(parse, people, known_names, listed | label_words(parse))
        if phrase.kind == "pronoun" or aliases.get(_spelt(parse, phrase)) != ""
    ]

    def read(meanings: Mapping[str, str]) -> tuple[Memory, dict[str, str]]:
        named = name_entities(phrases, chained, parse, people, meanings)
        turns = turn_voices(parse, people, phrases, named) if parse.turns else {}
        memory = Memory(parse, people, phrases, chained, named)
        speakers = {speaker for speaker, _ in turns.values() if speaker}
        # Among more, whom a turn is spoken to is only a guess.
        memory.turns, memory.has_two_voices = turns, len(speakers) <= 2
        memory.established |= {(None, (one.label.casefold(),)): one for one in speakers}  # as "the King"
        return memory, _resolve(memory, phrases)

    memory, narrators_names = read(aliases)
    if narrators_names.keys() - aliases.keys():
        memory, _ = read(narrators_names | dict(aliases))
    entities = dict.fromkeys(entity for phrase in phrases for entity in memory.referents.get(phrase.head, []))
    entities |= dict.fromkeys(speaker for speaker, _ in memory.turns.values() if speaker)
    for entity in entities:
        entity.phrases.sort(key=lambda phrase: phrase.head)
    return [entity for entity in entities if _is_character(memory, entity)], memory


def _resolve(memory: Memory, phrases: list[Phrase]) -> dict[str, str]:
    """Gives the names by which others call the narrator."""
    parse = memory.parse

    def resolve(phrase: Phrase) -> None:
        memory.attend(phrase)
        if phrase.kind == "name":
            memory.link(phrase, [memory.named[phrase.head]])
        else:
            memory.link(phrase, (resolve_noun if phrase.kind == "noun" else resolve_pronoun)(memory, phrase))

    for phrase in phrases:
        if phrase.kind == "name" or not parse.quotation[phrase.head]:
            resolve(phrase)
            memory.remember(phrase)
    if not any(parse.quotation):
        return {}
    found = ((phrase, memory.referents.get(phrase.head, [])) for phrase in phrases)
    memory.speech = find_voices(
        parse, memory.people, ((phrase, who[0]) for phrase, who in found if len(who) == 1)
    )
    memory.start_over()
    for phrase in phrases:
        if phrase.kind != "name" and parse.quotation[phrase.head]:
            resolve(phrase)
        memory.remember(phrase)
    speakers = {quotation: speech.voices[0] for quotation, speech in memory.speech.items()}
    memory.narrator = memory.own_narrator
    return _narrators_names(memory, phrases, speakers)


def _narrators_names(
    memory: Memory, phrases: list[Phrase], speakers: Mapping[int, Entity | None]
) -> dict[str, str]:
    parse = memory.parse
    speaking = {
        parse.paragraph(index): speakers[quotation]
        for index, quotation in enumerate(parse.quotation)
        if quotation
    }
    uses: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        if phrase.kind == "name":
            uses[phrase.title, *phrase.key].append(phrase)
    found: dict[str, str] = {}
    for named in uses.values():
        spoken = [phrase for phrase in named if parse.quotation[phrase.head]]
        calls = [phrase for phrase in spoken if parse.is_vocative(phrase.first, phrase.last)]
        answers = Counter(
            other
            for paragraph in (parse.paragraph(call.head) for call in calls)
            for step in (-1, 1)
            if (other := speaking.get(paragraph + step)) is not speaking[paragraph]
        )
        del answers[None], answers[memory.named[named[0].head]]
        if (
            len(calls) >= max(MIN_CALLS, CALL_SHARE * len(named), len(memory.narrator.phrases) / 2000)
            and len(spoken) >= SPOKEN_SHARE * len(named)
            and answers[memory.narrator] > ANSWERED_SHARE * answers.total()
        ):
            found |= {_spelt(parse, phrase): NARRATOR for phrase in named}
    # If he is called Mr. Copperfield, he is the David Copperfield of whom others speak.
    surnames = {
        (named[0].key[-1], named[0].gender) for named in uses.values() if _spelt(parse, named[0]) in found
    }
    for first, *_ in (named for named in uses.values() if len(named[0].key) == 2):
        if any(
            first.key[1] == name and first.key[0] in memory.people.first_names_of(gender)
            for name, gender in surnames
        ):
            found[_spelt(parse, first)] = NARRATOR
    return found


def _spelt(parse: Parse, phrase: Phrase) -> str:
    return spelling(parse.text(phrase.first, phrase.last))


def _is_character(memory: Memory, entity: Entity) -> bool:
    # In a book, "a gentleman" who is mentioned once and does nothing is a figure of speech.
    is_passing = (
        len(entity.phrases) == 1
        and entity.phrases[0].kind == "noun"
        and not memory.is_subject(entity.phrases[0])
    )
    if is_passing and not (entity.owner or entity.label) and len(memory.parse.sentences) > LONG_STORY:
        return False
    if not entity.animal or entity.is_named or entity.owner:
        return True
    # A stray animal is a character if it does something.
    tokens = memory.parse.tokens
    subjects = [tokens[phrase.head] for phrase in entity.phrases if memory.is_subject(phrase)]
    acts = any(token.relation == "nsubj" and tokens[token.head].pos.startswith("VB") for token in subjects)
    return acts or (bool(subjects) and len(entity.phrases) > 1)
