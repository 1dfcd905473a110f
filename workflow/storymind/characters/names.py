"""Decides which forms of a name belong to one character: Anne and Anne Elliot, but not Mrs. Elliot."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping

from storymind.annotate.syntax import SUBJECT, Parse
from storymind.characters.aliases import spelling
from storymind.characters.memory import Entity
from storymind.characters.mentions import PRONOUNS, Phrase
from storymind.characters.people import People
from storymind.core.labels import NARRATOR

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
TITLE_VOTES, FIRST_NAME_VOTES = 100, 2
COMMON = 10
CLOSE_TOKENS, APART_SHARE = 15, 0.03


def form_of(phrase: Phrase) -> Form:
    return standard_title(phrase.title), phrase.key


def standard_title(title: str) -> str:
    return SAME_TITLE.get(title, title)


def name_entities(
    phrases: list[Phrase],
    chains: Mapping[int, list[int]],
    parse: Parse,
    people: People,
    aliases: Mapping[str, str],
) -> dict[int, Entity]:
    """The character of each name, by its head. `aliases` decide for the names that they list."""
    names = [phrase for phrase in phrases if phrase.kind == "name"]
    genders = _genders(phrases, chains, parse, people)
    listed = {
        form_of(phrase): meant
        for phrase in names
        if (meant := aliases.get(spelling(parse.text(phrase.first, phrase.last))))
    }
    fullest = _group(names, genders, _told_apart(names, parse), listed, people)
    entities: dict[Form | str, Entity] = {}
    named = {}
    for phrase in names:
        form = form_of(phrase)
        given = listed.get(fullest[form], "")
        entity = named[phrase.head] = entities.setdefault(
            given or fullest[form], Entity(is_named=True, name=given, plural=phrase.plural)
        )
        entity.is_narrator = spelling(given) == spelling(NARRATOR)
        entity.gender = phrase.gender or entity.gender or genders.get(form, "")
        entity.creature |= parse.word_at(phrase.first, -1) == "the" and not phrase.title and not phrase.plural
    return named


def _genders(
    phrases: list[Phrase], chains: Mapping[int, list[int]], parse: Parse, people: People
) -> dict[Form, str]:
    """By title, or else by first name and the pronouns that are chained to a name or follow it."""
    votes: dict[Form, Counter[str]] = defaultdict(Counter)
    for phrase, following in itertools.zip_longest(phrases, phrases[1:]):
        if phrase.kind != "name":
            continue
        count = votes[form_of(phrase)]
        count[phrase.gender] += TITLE_VOTES
        count.update({PRONOUNS.get(parse.words[head], "") for head in chains.get(phrase.head, [])})
        is_subject = parse.tokens[phrase.head].relation in SUBJECT
        if is_subject and following and parse.tokens[following.head].relation in ("nmod:poss", *SUBJECT):
            same_sentence = (
                parse.tokens[following.head].sentence_number == parse.tokens[phrase.head].sentence_number
            )
            owns = same_sentence and parse.tokens[following.head].relation == "nmod:poss"
            count[following.key[0]] += 1 + 2 * owns
    for (title, words), count in votes.items():
        for gender, names in people.first_names.items():
            count[gender] += FIRST_NAME_VOTES * (not title and words[0] in names)
    return {
        form: gender
        for form, count in votes.items()
        for gender, other in (("he", "she"), ("she", "he"))
        if count[gender] > 1.5 * count[other]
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
    listed: Mapping[Form, str],
    people: People,
) -> dict[Form, Form]:
    """Each form, and the fullest form of the same character."""
    counts = Counter(map(form_of, names))
    shortened = _shortenings(names)
    groups: dict[Form, list[Form]] = {}
    with_word: dict[str, list[Form]] = defaultdict(list)
    fullest: dict[Form, Form] = {}

    def size(full: Form) -> int:
        return sum(counts[member] for member in groups[full])

    def may_join(form: Form, full: Form) -> bool:
        (title, words), is_common = form, counts[form] >= COMMON
        by_surname = words[0] != full[1][0]
        objections = (
            form in listed,
            full in listed and counts[form] > size(full) and spelling(listed[full]) == spelling(NARRATOR),
            any(
                apart[frozenset((form, other))] >= max(2, APART_SHARE * min(counts[form], counts[other]))
                for other in groups[full]
            ),
            # A heroine called Mary is not the Lady Mary Grierson who is named once.
            is_common and not by_surname and size(full) <= 2 and len(full[1]) + bool(full[0]) > 2,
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
        return sum(shortened[member, form] for member in groups[full]) / (size(full) + 10), size(full)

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
        fitting = [full for full in with_word[words[0]] if may_join(form, full)]
        by_first_name = [full for full in fitting if len(full[1]) > 1 and full[1][0] == words[0]]
        same_title = [full for full in fitting if title and any(other == title for other, _ in groups[full])]
        if title == "miss" and not by_first_name and sum(size(full) >= COMMON for full in fitting) > 1:
            fitting = same_title = []  # one of several sisters
        if same_title or by_first_name:
            fullest[form] = max(same_title or by_first_name, key=lambda full: likelihood(form, full))
        elif len(fitting) == 1 or (fitting and not title):
            fullest[form] = max(fitting, key=size)
        else:
            fullest[form], groups[form] = form, []
            for word in set(words):
                with_word[word].append(form)
        groups[fullest[form]].append(form)
    return fullest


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
    titles = {other for other, _ in group if other}
    group_genders = {genders[member] for member in group if genders.get(member)}
    if not set(words) <= set(full) or (title and titles and title not in titles):
        return False
    # William Walter Elliot is no "Walter".
    if words[0] != full[0] and (words != full[-len(words) :] or len(words) > 1):
        return False
    if genders.get(form) and group_genders and genders[form] not in group_genders:
        return False
    # "Mrs. Finch" is not "Abel Finch" merely because nothing says that he is a man.
    return not (
        title and not titles and genders.get(form) == "she" and words[0] != full[0] and not group_genders
    )
