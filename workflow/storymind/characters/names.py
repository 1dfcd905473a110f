"""Decides which forms of a name belong to one character: Anne and Anne Elliot, but not Mrs. Elliot."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from storymind.annotate.syntax import Parse
from storymind.characters.entities import Entity, Phrase
from storymind.characters.people import People
from storymind.core.records import Reading

# A name's title, if any, and its other words.
Form = tuple[str, tuple[str, ...]]
# Miss Elliot and Mrs. Elliot are two women; Dr. Strong and Doctor Strong are one man.
SAME_TITLE = {
    "mister": "mr",
    "doctor": "dr",
    "professor": "prof",
    "reverend": "rev",
    "auntie": "aunt",
    "missis": "mrs",
    "missus": "mrs",
    "mas'r": "master",
}
TITLE_VOTES, FIRST_NAME_VOTES, PRONOUN_VOTES = 100, 1, 2
COMMON = 10
# A form is compared with at most so many that share a word with it, the most used first.
NAMESAKES = 30
CLOSE_TOKENS, APART_SHARE = 15, 0.03

KIN_TITLES = {"aunt", "uncle", "brother", "sister", "cousin"}


class Names(NamedTuple):
    """The likeliest character of each name, by its head; and all whom a form may mean."""

    usual: dict[int, Entity]
    rivals: dict[Form, list[Entity]]


def form_of(phrase: Phrase) -> Form:
    return standard_title(phrase.title), phrase.key


def standard_title(title: str) -> str:
    return SAME_TITLE.get(title, title)


def name_entities(
    phrases: list[Phrase], reading: Reading, parse: Parse, people: People, listed: Mapping[Form, Entity]
) -> Names:
    """The character of the `listed` forms is known."""
    names = [phrase for phrase in phrases if phrase.kind == "name"]
    genders = _genders(phrases, reading, people)
    fullest, rivals = _group(names, genders, _told_apart(names, parse), listed, people)
    entities: dict[Form, Entity] = dict(listed)
    named = {}
    for phrase in names:
        form = form_of(phrase)
        entity = entities.setdefault(fullest[form], Entity(is_named=True, plural=phrase.plural))
        entity.gender = phrase.gender or entity.gender or genders.get(form, "")
        named[phrase.head] = entity
    return Names(named, {form: [entities[full] for full in own] for form, own in rivals.items()})


def _genders(phrases: list[Phrase], reading: Reading, people: People) -> dict[Form, str]:
    """By title, or else by the pronouns that link to a name, and how the model reads it."""
    votes: dict[Form, Counter[str]] = defaultdict(Counter)
    forms = {phrase.spot: form_of(phrase) for phrase in phrases if phrase.kind == "name" and phrase.spot >= 0}
    for phrase in phrases:
        if phrase.kind == "name":
            votes[form_of(phrase)][phrase.gender] += TITLE_VOTES
        if phrase.spot in forms:
            he, she = reading.genders[phrase.spot][:2].tolist()
            votes[forms[phrase.spot]].update({"he": he, "she": she})
        elif phrase.spot >= 0 and phrase.key in (("he",), ("she",)):
            for other, chance in zip(reading.others[phrase.spot], reading.chances[phrase.spot], strict=True):
                if other in forms:
                    votes[forms[other]][phrase.key[0]] += PRONOUN_VOTES * chance
    for (title, words), count in votes.items():
        for gender, names in people.first_names.items():
            count[gender] += FIRST_NAME_VOTES * (not title and words[0] in names)
    return {
        form: gender
        for form, count in votes.items()
        for gender, other in (("he", "she"), ("she", "he"))
        if count[gender] > 2 * count[other] + 1
    }


def _told_apart(names: list[Phrase], parse: Parse) -> Counter[frozenset[Form]]:
    """How often two forms stand close together in one sentence and voice, as one person's rarely do."""
    pairs: Counter[frozenset[Form]] = Counter()
    for place, phrase in enumerate(names):
        for other in names[place + 1 : place + 4]:
            tokens = parse.tokens[phrase.head], parse.tokens[other.head]
            if (
                tokens[0].sentence_number == tokens[1].sentence_number
                and parse.quotation[phrase.head] == parse.quotation[other.head]
                and 1 < other.first - phrase.last <= CLOSE_TOKENS
                and tokens[1].relation != "appos"
            ):
                pairs[frozenset((form_of(phrase), form_of(other)))] += 1
    return pairs


def _group(
    names: list[Phrase],
    genders: Mapping[Form, str],
    apart: Counter[frozenset[Form]],
    listed: Mapping[Form, Entity],
    people: People,
) -> tuple[dict[Form, Form], dict[Form, list[Form]]]:
    """For each form, the fullest form of the same character, and those of all whom it fits."""
    counts = Counter(map(form_of, names))
    shortened = _shortenings(names)
    groups: dict[Form, list[Form]] = {}
    with_word: dict[str, list[Form]] = defaultdict(list)
    bearers: dict[str, list[Form]] = defaultdict(list)
    fullest: dict[Form, Form] = {}
    rivals: dict[Form, list[Form]] = {}
    sizes: Counter[Form] = Counter()
    size = sizes.__getitem__

    def may_join(form: Form, full: Form) -> bool:
        (title, words), is_common = form, counts[form] >= COMMON
        by_surname = words[0] != full[1][0]
        objections = (
            form in listed,
            full in listed and counts[form] > size(full),
            any(
                apart[frozenset((form, other))] >= max(2, APART_SHARE * min(counts[form], counts[other]))
                for other in groups[full]
            ),
            # A heroine called Mary is not the Lady Mary Grierson who is named once.
            is_common
            and len(words) == 1
            and not by_surname
            and size(full) <= 2
            and len(full[1]) + bool(full[0]) > 2,
            # Mrs. Charles Musgrove is so called to tell her from Mrs. Musgrove.
            by_surname and full[0] == "mrs" and full[1][0] in people.first_names["he"],
            # Families have many women, and only a title in common shows that two often used names are one's.
            is_common
            and by_surname
            and title in ("mrs", "lady")
            and all(title != other for other, _ in groups[full]),
        )
        return not any(objections) and _fits(form, groups[full], genders)

    def likelihood(form: Form, full: Form) -> tuple[float, int]:
        """Of two men called Charles, "Charles" is the one whose full name gives way to it."""
        return sum(shortened[member, form] for member in groups[full]) / (size(full) + 3), size(full)

    # First names come before surnames with a title, which need to know who else there is.
    first_words = {words[0] for _, words in counts if len(words) > 1}
    for form in sorted(
        counts,
        key=lambda form: (
            form not in listed,
            -len(form[1]),
            form[1][0] not in first_words,
            not form[0],
            -counts[form],
            form,
        ),
    ):
        title, words = form
        fitting = [full for full in with_word[words[0]][:NAMESAKES] if may_join(form, full)]
        if not title and len(words) == 1 and words[0] in people.title_kinds:  # "the Admiral"
            fitting = list(dict.fromkeys(bearers[standard_title(words[0])]))[:NAMESAKES]
        by_first_name = [full for full in fitting if len(full[1]) > 1 and full[1][0] == words[0]]
        same_title = [full for full in fitting if title and any(other == title for other, _ in groups[full])]
        sisters = [full for full in fitting if size(full) >= COMMON] if title == "miss" else []
        if len(sisters) > 1 and not by_first_name:
            # The younger ones are called as Miss Anne is, and the eldest by the surname alone.
            eldest = [full for full in sisters if full not in same_title]
            fitting, same_title = sisters if len(eldest) == 1 else [], []
        if fitting and len(sisters) > 1 and not by_first_name:
            [fullest[form]] = eldest
        elif same_title or by_first_name:
            fullest[form] = max(same_title or by_first_name, key=lambda full: likelihood(form, full))
        elif len(fitting) == 1 or (fitting and not title):
            fullest[form] = max(fitting, key=size)
        else:
            fullest[form], groups[form] = form, []
            for word in set(words):
                with_word[word].append(form)
        groups[fullest[form]].append(form)
        sizes[fullest[form]] += counts[form]
        bearers[title].append(fullest[form])
        rivals[form] = (same_title or fitting) if fullest[form] in fitting else []
    return fullest, rivals


def _shortenings(names: list[Phrase]) -> Counter[tuple[Form, Form]]:
    """How often one form is followed by another, among the names with the same first word."""
    latest: dict[str, Form] = {}
    pairs: Counter[tuple[Form, Form]] = Counter()
    for form in map(form_of, names):
        pairs[latest.get(form[1][0], form), form] += 1
        latest[form[1][0]] = form
    return pairs


def _fits(form: Form, group: list[Form], genders: Mapping[Form, str]) -> bool:
    title, words = form
    full = group[0][1]
    # Brother Tom is Mr. Tom Hale, but Aunt Hale is not Mrs. Hale.
    free = KIN_TITLES if len(full) > 1 and words[0] == full[0] else set()
    titles = {other for other, _ in group if other} - free
    group_genders = {genders[member] for member in group if genders.get(member)}
    if not set(words) <= set(full) or (title and titles and title not in titles | free):
        return False
    # William Walter Elliot is no "Walter".
    surnames = {other[-1:] for _, other in group if len(other) > 1}
    if words[0] != full[0] and words not in surnames:
        return False
    if genders.get(form) and group_genders and genders[form] not in group_genders:
        return False
    # "Mrs. Finch" is not "Abel Finch" merely because nothing says that he is a man.
    return not (
        title and not titles and genders.get(form) == "she" and words[0] != full[0] and not group_genders
    )
