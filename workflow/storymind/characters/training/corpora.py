"""Reads the corpora that the model learns from. `docs/characters.md` describes their forms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from storymind.characters.pairs import NAME, NOUN
from storymind.characters.people import People
from storymind.characters.training.labelled import Labelled
from storymind.characters.training.speech import mark_speech
from storymind.characters.words import PRONOUNS, Word, word_at, words_of
from storymind.core.errors import StorymindError
from storymind.core.text import read_text

SPLITS = ("train", "validation")
# What follows one of these only describes a phrase's head.
MODIFIES = re.compile(r"of|in|on|at|to|by|for|from|with|without|who|whom|whose|which|that|like|about|as")


def read_corpus(path: Path, split: str, people: People) -> list[Labelled]:
    if path.is_file():
        texts = list(_casts(path, split, people))
    elif (path / "passages.csv").exists():
        texts = list(_passages(path, split, people))
    else:
        texts = list(_books(path / split, people))
    if not (texts := [text for text in texts if any(text.who.values())]):
        raise StorymindError(f"{path} has no labelled text in its split '{split}'")
    for text in texts:
        text.complete(people)
    return texts


def _rows(path: Path, columns: str, split: str = "", is_needed: bool = True) -> dict[str, list[Any]]:
    if not (is_needed or path.exists()):
        return defaultdict(list)
    try:
        table = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")
        table = table[table.split == split] if split else table
        table = table[["story_id", *columns.split()]]
        table = table.astype(dict.fromkeys({"start", "end"} & set(table), int))
    except (OSError, ValueError, KeyError, AttributeError) as error:
        raise StorymindError(f"{path} must be a table of story_id, {', '.join(columns.split())}") from error
    return defaultdict(list, {str(name): list(rows.itertuples()) for name, rows in table.groupby("story_id")})


def _books(folder: Path, people: People) -> Iterator[Labelled]:
    mentions = _rows(folder / "mentions.csv", "start end kind character")
    quotations = _rows(folder / "quotations.csv", "start end speaker addressees kind", is_needed=False)
    casts = _rows(folder / "cast.csv", "character aliases", is_needed=False)
    texts = {path.stem: read_text(path) for path in sorted(folder.glob("texts/*.txt"))}
    for name, rows in (*mentions.items(), *quotations.items()):
        if not all(0 <= row.start < row.end <= len(texts.get(name, "")) for row in rows):
            raise StorymindError(f"{folder}: texts/{name}.txt is missing, or its offsets lie outside it")
    short = (texts[name][row.start : row.end].lower().split() for name in texts for row in mentions[name])
    heads = {words[-1] for words in short if 0 < len(words) <= 2} - set(PRONOUNS)
    for name, text in texts.items():
        labelled = Labelled(words_of(text), "all" if any(row.kind for row in mentions[name]) else "some")
        _mark_names(labelled, casts[name], people)
        inner: set[int] = set()
        for row in sorted(mentions[name], key=lambda row: row.end - row.start):
            span = range(word_at(labelled.words, row.start), word_at(labelled.words, row.end - 1) + 1)
            if free := [index for index in span[: len(labelled.words) - span.start] if index not in inner]:
                head = _head(labelled.words, free, heads, people)
                is_name = row.kind == "PROP" or (
                    _is_name(word := labelled.words[head].text, people) and word in row.character
                )
                labelled.mark(head, row.character, NAME if is_name else NOUN)
                inner |= set(span)
        mark_speech(labelled, quotations[name], people)
        yield labelled


def _head(words: list[Word], span: list[int], heads: set[str], people: People) -> int:
    """The end of the first run of words that can mean somebody."""
    span = [index for index in span if words[index].text[0].isalnum()] or span
    span = span[: next((n for n, i in enumerate(span) if n and MODIFIES.fullmatch(words[i].text)), None)]

    def fits(index: int) -> bool:
        word = words[index].text
        return word.lower() in heads or people.is_noun(word.lower()) or (word.istitle() and index > span[0])

    head = next(
        (index for index in span if fits(index) and words[index].text.lower() not in "the an"), span[-1]
    )
    for index in span[span.index(head) + 1 :]:
        if not fits(index) or words[index - 1].text == ",":
            break
        head = index
    return head


def _is_name(word: str, people: People) -> bool:
    return word[0].isupper() and not people.is_noun(word.lower()) and word.lower() not in people.title_kinds


def _mark_names(labelled: Labelled, cast: list[Any], people: People) -> None:
    """Wherever the text has one of the cast's aliases, and it is not part of another name."""
    meant: dict[tuple[str, ...], str] = {}
    for row in cast:
        for alias in row.aliases.split("|"):
            key = tuple(word.text for word in words_of(alias))
            meant[key] = row.character if meant.get(key, row.character) == row.character else ""
    texts, lasts = [word.text for word in labelled.words], {key[-1] for key in meant if key}
    for index, text in enumerate(texts):
        if text in lasts and (_is_name(text, people) or "".join(texts[index - 2 : index]).istitle()):
            first = next(
                (at for at in range(index - 4, index + 1) if tuple(texts[at : index + 1]) in meant), None
            )
            if first is not None and not "".join(texts[index + 1 : index + 2]).istitle():
                before = texts[first - 1 - (texts[first - 1] == ".")].lower()
                is_other = before in people.title_kinds and before not in people.noun_kinds
                labelled.mark(index, "" if is_other else meant[tuple(texts[first : index + 1])], NAME)


def _passages(folder: Path, split: str, people: People) -> Iterator[Labelled]:
    states = _rows(folder / "states.csv", "character mention_start", split)
    for name, [passage, *_] in _rows(folder / "passages.csv", "text", split).items():
        labelled = Labelled(words_of(passage.text), "most")
        for row in states[name]:
            if row.mention_start:
                word = labelled.words[head := word_at(labelled.words, int(float(row.mention_start)))].text
                is_name = _is_name(word, people) and word in row.character
                if word.lower() not in people.title_kinds or people.is_noun(word.lower()):
                    labelled.mark(head, row.character, NAME if is_name else NOUN)
        yield labelled


def _casts(path: Path, split: str, people: People) -> Iterator[Labelled]:
    """Who appears in a sentence shows whom its pronoun means, if only one of them is not named there."""
    for rows in _rows(path, "sentence_number sentence character appears", split).values():
        sentences = {row.sentence_number: row.sentence for row in rows}
        labelled, start = Labelled(words_of(" ".join(sentences.values())), "most"), 0
        for number, sentence in sentences.items():
            span = range(word_at(labelled.words, start), word_at(labelled.words, start + len(sentence)))
            present = [
                r.character for r in rows if r.sentence_number == number and r.appears.lower() == "true"
            ]
            _mark_present(labelled, span, [one for one in present if one and one != "I (myself)"], people)
            start += len(sentence) + 1
        yield labelled


def _mark_present(labelled: Labelled, span: range, present: list[str], people: People) -> None:
    texts, unnamed = {index: labelled.words[index].text for index in span}, []
    for character in present:
        last = character.lower().split()[-1]
        uses = [index for index, text in texts.items() if text.lower() == last and last not in PRONOUNS]
        for index in uses:
            is_name = _is_name(texts[index], people) and (index > span.start or not last.endswith("s"))
            labelled.mark(index, character, NAME if is_name else NOUN)
        unnamed += [character] * (not uses)
    forms = {index: PRONOUNS.get(text.lower()) for index, text in texts.items()}
    used = set(forms.values()) & {"he", "she", "they", "we"}
    if not used and all(
        people.noun_kinds.get(one.lower().split()[-1]) == "animal" for one in unnamed or ["?"]
    ):
        used = {"it"}
    meant = unnamed or (present if used != {"they"} else [])
    if len(used) == len(meant) == 1 and used != {"we"} and (used != {"they"} or len(present) == 1):
        for index in (index for index, form in forms.items() if form in used):
            labelled.mark(index, meant[0])
