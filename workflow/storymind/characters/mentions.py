"""Finds the phrases that may refer to a character: names, nouns for people, and pronouns."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.fragments import looks_like_predicate
from storymind.characters.people import People

PRONOUNS = {
    form: forms[0]
    for forms in (
        ["i", "i.", "im", "ive", "me", "my", "mine", "myself"],
        ["we", "us", "our", "ours", "ourselves"],
        ["you", "your", "yours", "yourself", "yourselves", "thou", "thee", "thy"],
        ["he", "him", "his", "himself"],
        ["she", "her", "hers", "herself"],
        ["they", "them", "their", "theirs", "themselves"],
        ["it", "its", "itself"],
    )
    for form in forms
}
PLACE_WORDS = {"in", "at", "near", "into", "towards", "toward", "through"}
PROPER_SHARE = 0.25
NEVER_NAMES = {"the", "a", "no", "to", "in", "and", "but", "of", "yes", "oh"}
NEVER_NAMES |= {"little", "dear", "poor", "old", "young", "tis", "twas"}
NOUN_MODIFIERS = ("det", "amod", "compound", "nmod:poss", "nummod")


@dataclass(slots=True)
class Phrase:
    """`key` is a name's words, a noun's standard form or a pronoun's subject form, in lower case."""

    kind: Literal["name", "noun", "pronoun"]
    first: int
    last: int
    head: int
    key: tuple[str, ...]
    title: str = ""
    gender: str = ""
    plural: bool = False
    animal: bool = False


def find_phrases(parse: Parse, people: People, known_names: set[str], listed: set[str]) -> list[Phrase]:
    """In the order of their heads. `known_names` are characters by the input's word, as nouns or names.

    `listed` are words of the user's aliases, which are names wherever they have a capital.
    """
    phrases = _names(parse, people, known_names | (listed - set(people.noun_kinds)))
    taken = {index for phrase in phrases for index in range(phrase.first, phrase.last + 1)}
    for index, word in enumerate(parse.words):
        if index in taken:
            continue
        if word in PRONOUNS and (
            parse.tokens[index].pos.startswith("PRP") or word in ("i", "i.", "im", "ive", "he", "she")
        ):
            phrases.append(Phrase("pronoun", index, index, index, (PRONOUNS[word],)))
        elif noun := _noun(parse, people, index, known_names):
            phrases.append(noun)
    return sorted(phrases, key=lambda phrase: phrase.head)


def _noun(parse: Parse, people: People, index: int, known_names: set[str]) -> Phrase | None:
    token = parse.tokens[index]
    if not token.pos.startswith("NN") or (
        token.relation == "compound"
        and token.head == index + 1
        and not parse.tokens[index + 1].pos.startswith("NNP")
    ):
        return None
    word = parse.words[index]
    lemma = next(
        (form for form in (word, parse.lemma(index), word.removesuffix("s")) if form in people.noun_kinds),
        word,
    )
    kind = people.noun_kinds.get(lemma, "any" if word in known_names else None)
    if kind is None or (parse.word_at(index, 1) == "of" and lemma in ("couple", "band", "group")):
        return None
    if any(parse.words[determiner] in ("no", "any", "every") for determiner in parse.children(index, "det")):
        return None
    first = index
    modifiers = {part for child in parse.children(index, *NOUN_MODIFIERS) for part in parse.subtree(child)}
    while first - 1 in modifiers and parse.tokens[first - 1].relation != "punct":
        first -= 1
    plural = kind == "group" or lemma != word
    gender = kind if kind in ("he", "she") and not plural else ""
    key = (people.standard(lemma), *(["plural"] if lemma != word else []))
    return Phrase("noun", first, index, index, key, gender=gender, plural=plural, animal=kind == "animal")


def _names(parse: Parse, people: People, known_names: set[str]) -> list[Phrase]:
    """A name is judged by all its uses together, as the tagger misses it in some."""
    lower_case = {token.word for token in parse.tokens if token.word.islower()}
    capitalised = Counter(
        word for word, token in zip(parse.words, parse.tokens, strict=True) if token.word[0].isupper()
    )
    signs = Counter(
        parse.words[index]
        for index, token in enumerate(parse.tokens)
        if token.entity == "PERSON"
        or (token.pos.startswith("NNP") and parse.words[index] not in lower_case)
        or (
            token.word.istitle()
            and people.is_first_name(parse.words[index])
            and parse.word_at(index, -1).isalpha()
        )
        or _is_bare_subject(parse, index, people, lower_case)
        or _is_called(parse, index, index)
    )
    proper = {word for word, count in signs.items() if count >= PROPER_SHARE * capitalised[word]}
    uses: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    for first, last in _capitalised_runs(parse, people, proper | known_names):
        if phrase := _name(parse, people, first, last):
            uses[phrase.key].append(phrase)
    for key, phrases in list(uses.items()):  # nobody is called Felt in "Felt lonely"
        is_unknown = key[0] not in known_names and not people.is_first_name(key[0])
        if is_unknown and all(p.first == p.last and looks_like_predicate(parse, p.first) for p in phrases):
            del uses[key]
    accepted = {
        key
        for key, phrases in uses.items()
        if _names_someone(parse, people, phrases) or set(key) <= known_names
    }
    return [
        phrase
        for key, phrases in uses.items()
        for phrase in phrases
        if (key in accepted or phrase.title) and not _modifies_noun(parse, phrase)
    ]


def _is_called(parse: Parse, first: int, last: int) -> bool:
    """As in `"Go, Trot, and see"`, where only the capital shows a name."""
    return (
        parse.word_at(first, -1) == ","
        and parse.tokens[first].word.istitle()
        and parse.is_vocative(first, last)
    )


def _is_bare_subject(parse: Parse, index: int, people: People, lower_case: set[str]) -> bool:
    """As in "Hope wanted a bike. She ...", where the tagger sees a common noun."""
    token = parse.tokens[index]
    if (
        not token.word.istitle()
        or token.pos not in ("NN", "JJ", "MD", "RB", "VB")
        or parse.words[index] in lower_case
    ):
        return False
    follows = parse.word_at(index, 1) and parse.tokens[index + 1].pos in ("VBD", "VBZ", "POS")
    if (
        not follows
        or parse.word_at(index, -1)
        or parse.lemma(index) in people.noun_kinds
        or token.relation not in SUBJECT
    ):
        return False
    for word in range(index + 1, min(index + 30, len(parse.tokens))):
        if PRONOUNS.get(parse.words[word]) in ("he", "she"):
            return True
        if parse.tokens[word].pos.startswith("NNP") or parse.lemma(word) in people.noun_kinds:
            break
    return False


def _capitalised_runs(parse: Parse, people: People, proper: set[str]) -> Iterator[tuple[int, int]]:
    def belongs(index: int) -> bool:
        token, word = parse.tokens[index], parse.words[index]
        if (
            not word[0].isalpha()
            or word in PRONOUNS
            or (word in NEVER_NAMES and parse.word_at(index, -1).rstrip(".") not in people.title_kinds)
        ):
            return False
        if not token.word[0].isupper():
            return token.entity == "PERSON"
        return (
            token.pos.startswith("NNP")
            or (
                parse.word_at(index, -1).rstrip(".") in people.title_kinds
                and parse.tokens[index - 1].word.istitle()
                and token.word.istitle()
            )
            or (word in proper and token.pos != "MD")
            or word.rstrip(".") in people.title_kinds
        )

    for indices in parse.in_sentence.values():
        run: list[int] = []
        for index in [*indices, -1]:
            member = index >= 0 and belongs(index)
            # "One Sunday Tom left" has no Sunday Tom.
            if run and (
                not member
                or (
                    parse.words[run[-1]] in people.not_names
                    and parse.words[run[-1]] not in people.title_kinds
                    and parse.tokens[index].entity == "PERSON"
                    and parse.word_at(run[0], -1) != "the"
                )
            ):
                yield run[0], run[-1]
                run = []
            if member:
                run.append(index)


def _name(parse: Parse, people: People, first: int, last: int) -> Phrase | None:
    words = [word.rstrip(".") for word in parse.words[first : last + 1]]
    titled = [place for place, word in enumerate(words[:-1]) if word in people.title_kinds]
    title = words[titled[0]] if titled else ""
    if titled:
        first, words = first + titled[0], words[titled[-1] + 1 :]
    if not title and len("".join(words)) < 2:
        return None
    common = len(words) == 1 and not title and words[0] in people.noun_kinds
    if (common and (parse.tokens[last].entity != "PERSON" or parse.word_at(first, -1) == "the")) or (
        not title and set(words) <= people.not_names | set(people.title_kinds)
    ):
        return None  # "Mom" and "the Queen" are nouns
    if not title and words[-1] in people.noun_kinds and parse.word_at(first, -1) in ("the", "a"):
        return None  # and so is "the White Rabbit"
    head = next(
        (index for index in range(last, first - 1, -1) if not first <= parse.tokens[index].head <= last), last
    )
    gender = people.title_kinds.get(title, "any").replace("any", "")
    plural = (
        words[-1].endswith("s")
        and "the" in (parse.word_at(first, -1), parse.word_at(first, -2))
        and (
            parse.tokens[last].pos == "NNPS"
            or bool(title and parse.word_at(first, -1) == "the" and title in ("miss", "mr"))
        )
    )
    return Phrase("name", first, last, head, tuple(words), title, gender, plural)


def _modifies_noun(parse: Parse, phrase: Phrase) -> bool:
    """As in "a Disney film"."""
    head = parse.tokens[phrase.head]
    return (
        head.relation == "compound"
        and parse.word_at(phrase.first, -1) in ("a", "an", "the")
        and not phrase.title
    )


def _names_someone(parse: Parse, people: People, uses: list[Phrase]) -> bool:
    signs: Counter[str] = Counter()
    for phrase in uses:
        head = parse.tokens[phrase.head]
        before = parse.word_at(phrase.first, -1)
        entity = parse.tokens[phrase.last].entity
        if entity == "O" and len(phrase.key) == 1 and people.is_first_name(phrase.key[0]):
            entity = "PERSON"
        role = parse.tokens[head.head].relation if head.relation == "conj" else head.relation
        speaks = head.head >= 0 and parse.lemma(head.head) in people.speech_verbs and head.relation != "obl"
        aimed = head.head >= 0 and parse.lemma(head.head) in people.aimed_verbs
        acts = (
            role in SUBJECT
            or parse.word_at(phrase.last, 1) == "'s"
            or (
                bool(parse.word_at(phrase.last, 1))
                and parse.tokens[phrase.last + 1].pos == "VBD"
                and not before
            )
        )
        if (
            phrase.title
            or before == "named"
            or (before in people.noun_kinds and entity != "LOCATION")
            or speaks
            or _is_called(parse, phrase.first, phrase.last)
        ):
            signs["person"] += 1
        elif before in PLACE_WORDS and (
            entity != "PERSON" or before == "in" or (before == "at" and not aimed)
        ):
            signs["place"] += 1
        elif before in ("the", "a", "an"):
            signs[
                "person" if acts and (entity == "PERSON" or phrase.key[-1] in people.noun_kinds) else "thing"
            ] += 1
        elif entity == "PERSON" or (acts and (entity == "O" or len(phrase.key) == 1)):
            signs["person"] += 1
        elif entity == "LOCATION":
            signs["place"] += 1
        elif (
            entity == "O"
            and parse.quotation[phrase.head]
            and len(parse.in_sentence[head.sentence_number]) <= 4
        ):
            signs["person"] += 1  # called by name
    return signs["person"] > 0 and 2 * signs["person"] > 3 * signs["place"] + signs["thing"] / 2
