"""Gives one key to the spellings of a name."""

import itertools
from collections import Counter, defaultdict

from storymind.characters.entities import Phrase
from storymind.characters.people import People

OFTEN, LONG_NAME = 10, 7


def respell(names: list[Phrase], people: People) -> None:
    spelling = _of_words(Counter(word for name in names for word in name.key))
    for name in names:
        name.key = tuple(spelling.get(word, word) for word in name.key)
    full = _of_first_names({name.key for name in names if len(name.key) == 2}, people)
    for one, other in itertools.pairwise(names):  # "John Hale and Jack Hale"
        if (
            other.first - one.last <= 2
            and one.key != other.key
            and full.get(one.key, one.key) == full.get(other.key, other.key)
        ):
            full.pop(one.key if one.key in full else other.key)
    bearers = Counter(key[0] for key in {name.key for name in names} if len(key) > 1)
    full |= {short[:1]: whole[:1] for short, whole in full.items() if bearers[short[0]] == 1}
    for name in names:
        name.key = full.get(name.key, name.key)


def _of_words(counts: Counter[str]) -> dict[str, str]:
    """Em'ly is Emily, and a long name that once lacks a letter is misprinted."""
    spelling = {}
    for word, count in counts.items():
        for place in range(1, len(word) - 1) if word.isalpha() else ():
            spelling[f"{word[:place]}'{word[place + 1 :]}"] = word
            slip = word[:place] + word[place + 1 :]
            if count >= OFTEN and len(word) >= LONG_NAME and counts[slip] == 1:
                spelling[slip] = word
    return spelling


def _of_first_names(keys: set[tuple[str, ...]], people: People) -> dict[tuple[str, ...], tuple[str, ...]]:
    """J. Hale is James Hale, and Tommy Hale is Thomas Hale, if there is one such."""
    meant = defaultdict(list)
    for first, surname in keys:
        for short in [first[0], *people.nicknames.get(first, ())] if first[1:] else ():
            meant[short, surname].append((first, surname))
    return {short: own[0] for short, own in meant.items() if len(own) == 1}
