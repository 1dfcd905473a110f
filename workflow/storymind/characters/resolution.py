"""Resolves a story's phrases and quotations to characters."""

from collections import defaultdict

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.entities import Entity, Phrase, Resolution
from storymind.characters.following import Follower
from storymind.characters.groups import name_members
from storymind.characters.joining import give_names, join_bearers, join_descriptions, join_repeated
from storymind.characters.links import Links
from storymind.characters.mentions import find_phrases
from storymind.characters.names import Form, name_entities
from storymind.characters.narrator import join_called_kin, narrators_names
from storymind.characters.people import People
from storymind.characters.voices import label_words, turn_voices
from storymind.core.records import Annotation, Reading

LONG_STORY = 200  # sentences
# In a long story, somebody with no name who says nothing needs this many mentions.
RECURRING = 4
VAGUE, EVERYBODY = (
    {"a", "an", "some", "such", "other", "another"},
    {"any", "every", "no", "each", "everyone", "everybody"},
)


def resolve(
    annotation: Annotation, reading: Reading, parse: Parse, people: People, known: set[str], listed: set[str]
) -> Resolution:
    chains: dict[int, list[int]] = defaultdict(list)
    for link in annotation.coreferences:
        chains[link.chain].append(link.head)
    # For a token, the heads of all the mentions in its chain.
    chained = {head: heads for heads in chains.values() for head in heads}
    phrases = find_phrases(parse, reading, people, known, listed | label_words(parse))
    links = Links(parse, reading, phrases)

    def follow(narrators: set[Form]) -> Resolution:
        resolution = Resolution(Entity(is_narrator=True), phrases)
        names = name_entities(phrases, reading, parse, people, dict.fromkeys(narrators, resolution.narrator))
        resolution.turns = turn_voices(parse, people, phrases, names.usual) if parse.turns else {}
        Follower(parse, links, phrases, names, resolution, chained, people.one_each).follow()
        give_names(links, resolution)
        return resolution

    resolution = follow(set())
    if names := narrators_names(parse, people, resolution):
        resolution = follow(names)
    join_descriptions(parse, resolution)
    join_repeated(parse, resolution)
    join_bearers(parse, people, resolution)
    join_called_kin(parse, resolution)
    name_members(parse, resolution)
    return resolution


def characters_of(parse: Parse, people: People, resolution: Resolution) -> dict[Entity, list[Phrase]]:
    """In a book, "a gentleman" and "her friends" are mostly figures of speech."""
    speakers = {one.voices[0] for one in resolution.speech.values()}

    def counts(entity: Entity, phrases: list[Phrase]) -> bool:
        if entity.is_narrator or entity.label or entity in speakers:
            return True
        if entity.is_named:
            return len(phrases) > 1 or phrases[0].first < phrases[0].last
        nouns = [one for one in phrases if one.kind == "noun" and people.is_noun(one.key[0])]
        is_kin = any(one.gender or one.key[0] in people.one_each for one in nouns) and not entity.plural
        is_definite = entity.owner or any(parse.words[one.first] in ("the", "this") for one in nouns)
        return bool(entity.owner and is_kin) or bool(nouns and is_definite and len(phrases) >= RECURRING)

    is_short = len(parse.sentences) <= LONG_STORY
    return {one: own for one, own in resolution.phrases().items() if is_short or counts(one, own)}


def is_nobody_in_particular(parse: Parse, entity: Entity, phrases: list[Phrase]) -> bool:
    """As in "kind to any beggar" or "like a king": mentioned once, vaguely, and doing nothing."""
    if len(phrases) != 1 or entity.is_named or entity.is_narrator or entity.label:
        return False
    [phrase] = phrases
    if phrase.kind == "pronoun":
        return phrase.key == ("you",) and not parse.quotation[phrase.head] and not parse.turns
    if parse.tokens[phrase.head].relation == "compound":  # "a friend request"
        return True
    opening, acts = parse.words[phrase.first], parse.tokens[phrase.head].relation in SUBJECT
    is_vague = opening in VAGUE or (phrase.plural and not parse.children(phrase.head, "det", "nmod:poss"))
    return opening in EVERYBODY or (is_vague and not acts)
