"""Varies a passage in ways that the corpora lack: no capitals, other names, and "they" for one person."""

import random
from dataclasses import replace

from storymind.characters.pairs import NAME, PRONOUN, Place
from storymind.characters.words import Word

LOWER_CASE, RENAMED, SINGULAR_THEY = 0.08, 0.2, 0.05
# Names that are also words or places, and names from elsewhere than the novels' England.
NAMES = {
    "he": "Will Mark Bill Rob Pat Chase Hunter Miles Grant Drew Ray Art Guy Frank Wade Reed Lance Chip "
    "Victor Jordan Austin Chidi Kwame Tunde Wei Jun Hiroshi Min-jun Rajesh Anand Yusuf Tariq Đức "
    "Joaquín Dmitri Sipho",
    "she": "Hope May Grace Rose Faith Joy April June Summer Dawn Ivy Daisy Amber Pearl Sue Holly Autumn "
    "Paris Florence Adaeze Ngozi Xiu Lan Sakura Seo-yeon Lakshmi Ananya Fatima Zainab Hương Ximena "
    "Oksana Thandi",
}
THEY = {"he": "they", "him": "them", "his": "their", "himself": "themself"}
PLURAL_VERBS = {"was": "were", "is": "are", "has": "have", "does": "do", "wasn": "weren"}


def varied(
    words: list[Word], who: dict[Place, str], genders: dict[str, str], rng: random.Random
) -> list[Word]:
    """`words` itself, if nothing changes. Each word keeps its index."""
    new: dict[int, str] = {}
    if rng.random() < RENAMED:
        names: dict[str, str] = {}
        for place, character in who.items():
            if place.kind == NAME and place.first == place.last and genders.get(character) in NAMES:
                names.setdefault(words[place.last].text, rng.choice(NAMES[genders[character]].split()))
        new |= {index: names[word.text] for index, word in enumerate(words) if word.text in names}
    if rng.random() < SINGULAR_THEY:
        new |= _as_they(words, who, genders)
    if rng.random() < LOWER_CASE:
        new = {index: new.get(index, word.text).lower() for index, word in enumerate(words)}
    return (
        [replace(word, text=new.get(index, word.text)) for index, word in enumerate(words)] if new else words
    )


def _as_they(words: list[Word], who: dict[Place, str], genders: dict[str, str]) -> dict[int, str]:
    """For the first character who is "he", as "her" has two meanings. Unlabelled pronouns go with him."""
    chosen, new = next((one for one in who.values() if genders.get(one) == "he"), None), {}
    for place, character in who.items():
        word, following = words[place.last].text, words[place.last + 1 : place.last + 2]
        if chosen and place.kind == PRONOUN and character in (chosen, "") and word.lower() in THEY:
            new[place.last] = THEY[word.lower()].title() if word[0].isupper() else THEY[word.lower()]
            if word.lower() == "he" and following and following[0].text in PLURAL_VERBS:
                new[place.last + 1] = PLURAL_VERBS[following[0].text]
    return new
