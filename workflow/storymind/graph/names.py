"""Decides which forms of a name belong to one character: Anne and Anne Elliot, but not Mrs. Elliot."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping

from storymind.graph.mentions import PRONOUNS, Phrase
from storymind.graph.people import People
from storymind.graph.syntax import SUBJECT, Parse

# A name's title, if any, and its other words.
Form = tuple[str, tuple[str, ...]]
# Miss Elliot and Mrs. Elliot are two women; Dr. Strong and Doctor Strong are one man.
SAME_TITLE = {"mister": "mr", "doctor": "dr", "professor": "prof", "reverend": "rev", "auntie": "aunt"}
TITLE_VOTES, FIRST_NAME_VOTES = 100, 2


def form_of(phrase: Phrase) -> Form:
    return SAME_TITLE.get(phrase.title, phrase.title), phrase.key


def name_genders(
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
            count[following.key[0]] += 1
    for (title, words), count in votes.items():
        for gender, names in people.first_names.items():
            count[gender] += FIRST_NAME_VOTES * (not title and words[0] in names)
    return {
        form: gender
        for form, count in votes.items()
        for gender, other in (("he", "she"), ("she", "he"))
        if count[gender] > 1.5 * count[other]
    }


def group_names(names: list[Phrase], genders: Mapping[Form, str]) -> dict[Form, Form]:
    """Each form, and the fullest form of the same character."""
    counts = Counter(map(form_of, names))
    groups: dict[Form, list[Form]] = {}
    with_word: dict[str, list[Form]] = defaultdict(list)
    fullest: dict[Form, Form] = {}
    for form in sorted(counts, key=lambda form: (-len(form[1]), not form[0], -counts[form], form)):
        title, words = form
        fitting = [full for full in with_word[words[0]] if _fits(form, groups[full], genders)]
        same_title = [full for full in fitting if title and any(other == title for other, _ in groups[full])]
        by_first_name = [full for full in fitting if len(full[1]) > 1 and full[1][0] == words[0]]
        chosen = same_title or by_first_name or (fitting if len(fitting) == 1 or not title else [])
        if chosen:
            fullest[form] = max(chosen, key=lambda full: sum(counts[member] for member in groups[full]))
        else:
            fullest[form], groups[form] = form, []
            for word in set(words):
                with_word[word].append(form)
        groups[fullest[form]].append(form)
    return fullest


def _fits(form: Form, group: list[Form], genders: Mapping[Form, str]) -> bool:
    title, words = form
    full = group[0][1]
    titles = {other for other, _ in group if other}
    group_genders = {genders[member] for member in group if genders.get(member)}
    if not set(words) <= set(full) or (title and titles and title not in titles):
        return False
    if genders.get(form) and group_genders and genders[form] not in group_genders:
        return False
    # "Mrs. Finch" is not "Abel Finch" merely because nothing says that he is a man.
    return not (
        title and not titles and genders.get(form) == "she" and words[0] != full[0] and not group_genders
    )
