"""From the words that the model took for mentions to phrases of the parse."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator

from storymind.annotate.syntax import NOUN_MODIFIERS, Parse
from storymind.characters.entities import Phrase
from storymind.characters.pairs import NAME, NOUN, PRONOUN
from storymind.characters.people import People
from storymind.characters.spelling import respell
from storymind.characters.words import PRONOUNS
from storymind.core.records import Reading

LIKELY = 0.65
# A word is a name in all of its uses if the model says so of this share, and in none below the second.
MOSTLY, RARELY = 0.6, 0.3
ALWAYS = ("i", "he", "she")


def find_phrases(
    parse: Parse, reading: Reading, people: People, known: set[str], listed: set[str]
) -> list[Phrase]:
    """In the order of their heads. `known` words are characters by the input's word, as nouns or names.

    `listed` words are names wherever they have a capital.
    """
    starts, found = [token.start for token in parse.tokens], {}
    chances: dict[str, float] = defaultdict(float)
    for place, one in enumerate(reading.spots):
        first, last = (bisect.bisect_right(starts, at) - 1 for at in (one.start, one.end - 1))
        if one.kind in (NAME, NOUN, PRONOUN) and first >= 0 and one.end - 1 < parse.tokens[last].end:
            first = max(first, parse.in_sentence[parse.tokens[last].sentence_number][0])
            found[last] = one.kind, first, one.chance, place
            chances[parse.tokens[last].word] += one.chance * (one.kind == NAME)
    inner = {index for last, (_, first, _, _) in found.items() for index in range(first, last)}
    uses = Counter(token.word for index, token in enumerate(parse.tokens) if index not in inner)
    phrases = []
    for index, (token, word) in enumerate(zip(parse.tokens, parse.words, strict=True)):
        kind, first, chance, spot = found.get(index, ("", index, 0, -1))
        share, is_capital = chances[token.word] / max(uses[token.word], 1), token.word[0].isupper()
        if index in inner and word not in PRONOUNS:
            continue
        if form := PRONOUNS.get(word.rstrip(".")):
            phrases += [Phrase("pronoun", index, index, index, (form,), spot=spot)] * (
                chance > LIKELY or (form in ALWAYS and word != "mine" and (word != "i" or token.pos != "LS"))
            )
        elif is_capital and (share > MOSTLY or (word in listed | known and not people.is_noun(word))):
            is_part = parse.word_at(index, 1) and index + 1 in found and found[index + 1][0] == NAME
            phrases += [] if is_part and not kind else _name(parse, people, first, index, spot)
        elif kind == NAME and chance > LIKELY and (first < index or not people.is_noun(word)):
            phrases += _name(parse, people, first, index, spot) if share > RARELY or not is_capital else []
        elif (chance > LIKELY and word[0].isalpha()) or (word in known and token.pos.startswith("NN")):
            noun = _noun(parse, people, index, spot)
            phrases += _name(parse, people, index, index, spot) if _serves_as_name(parse, noun) else [noun]
    phrases = _without_exclamations(parse, phrases, listed.union(known, *people.first_names.values()))
    respell([phrase for phrase in phrases if phrase.kind == "name"], people)
    return phrases


def _without_exclamations(parse: Parse, phrases: list[Phrase], sure: set[str]) -> list[Phrase]:
    """ "Pray," opens a speech as a call does. But it stands nowhere else, unless as a common word."""
    names = [phrase for phrase in phrases if phrase.kind == "name"]
    placed = {
        one.key
        for one in names
        if one.first < one.last or not parse.quotation[one.head] or parse.word_at(one.head, -1).isalnum()
    }
    heads = {one.head for one in names}
    common = {token.word for index, token in enumerate(parse.tokens) if index not in heads} - sure
    return [one for one in phrases if one.head not in heads or one.key in placed or one.key[0] not in common]


def _serves_as_name(parse: Parse, noun: Phrase) -> bool:
    """As "the Queen" does, but not "Yes, Captain" or "a Frenchman"."""
    opening = parse.words[noun.first]
    is_capital = parse.tokens[noun.last].word.istitle() and bool(parse.word_at(noun.last, -1))
    is_bare = noun.first == noun.last and not parse.quotation[noun.last]
    return is_capital and not noun.plural and (opening == "the" or is_bare)


def _name(parse: Parse, people: People, first: int, last: int, spot: int) -> Iterator[Phrase]:
    while parse.word_at(first, -1) and parse.tokens[first - 1].word.istitle():
        if not (
            _is_title(parse, people, first - 1) or parse.word_at(first, -2) == "the"
        ):  # or as in "the White Rabbit"
            break
        first -= 1
    while first < last and not (parse.tokens[first].pos.startswith("NN") or _is_title(parse, people, first)):
        if (
            parse.word_at(first, -1).isalpha()
            and parse.tokens[first].word.istitle()
            and parse.words[first] != "the"
        ):
            break
        first += 1  # "Poor Harriet"
    while first < last and parse.tokens[first].word.istitle() and parse.tokens[last].word.islower():
        last -= 1
    words = [word.rstrip(".") for word in parse.words[first : last + 1]]
    titled = [place for place, word in enumerate(words[:-1]) if word in people.title_kinds]
    title = words[titled[0]] if titled else ""
    if titled:
        first, words = first + titled[0], words[titled[-1] + 1 :]
    words = [word for word in words if word[:1].isalnum()]
    before = parse.word_at(first, -1)
    is_role = not title and len(words) == 1 and (words[0] in people.title_kinds or _is_kin(words[0], people))
    if is_role and before != "the":
        yield _noun(parse, people, last, spot)  # whose "Mother" she is depends on who speaks
    elif words:
        inside = range(first, last + 1)
        head = next((index for index in reversed(inside) if parse.tokens[index].head not in inside), last)
        gender = people.title_kinds.get(title, "any").replace("any", "")
        plural = (
            words[-1].endswith("s") and before == "the" and (bool(title) or parse.tokens[last].pos == "NNPS")
        )
        yield Phrase("name", first, last, head, tuple(words), title, gender, plural, spot)


def _is_title(parse: Parse, people: People, index: int) -> bool:
    return parse.words[index].rstrip(".") in people.title_kinds


def _is_kin(word: str, people: People) -> bool:
    return any(word in words for words in people.synonyms) and people.noun_kinds.get(word) != "animal"


def _noun(parse: Parse, people: People, index: int, spot: int) -> Phrase:
    word, first = parse.words[index], index
    is_many = parse.tokens[index].pos in ("NNS", "NNPS") and word not in people.noun_kinds
    lemma = parse.lemma(index) if is_many else word
    modifiers = {part for child in parse.children(index, *NOUN_MODIFIERS) for part in parse.subtree(child)}
    while first - 1 in modifiers and parse.tokens[first - 1].relation != "punct":
        first -= 1
    kind = people.noun_kinds.get(lemma) or people.title_kinds.get(lemma)
    gender = kind if kind in ("he", "she") and not is_many else ""
    key = (people.standard(lemma), *["plural"] * is_many)
    return Phrase("noun", first, index, index, key, "", gender, is_many or kind == "group", spot)
