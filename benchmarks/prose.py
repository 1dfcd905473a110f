"""Measures cues, calibration and the effect of names and genders, on raw passages with marked states.

    python benchmarks/prose.py FOLDER --split validation

FOLDER has `passages.csv` (story_id, split, text) and `states.csv`, with the offsets of docs/tables.md.
"""

import itertools
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from sklearn.metrics import roc_auc_score

import storymind
from storymind.characters.people import load_people
from storymind.core.labels import EMOTIONS, column_name, load_label_sets

LABELS, PEOPLE = load_label_sets("resources/labels.yaml"), load_people("resources/people.yaml")
BINS = 10
NAMES = {
    "he/him": "Emeka Takeshi Arjun Mehmet Santiago Kofi Bogdan Hamid Jiang Thabo Farid Ravi",
    "she/her": "Chiamaka Yumiko Priya Leyla Marisol Abena Svetlana Samira Meiling Naledi Parisa Deepa",
}
PAIRS = (
    "he:she him:her himself:herself mr:mrs sir:madam man:woman men:women boy:girl boys:girls father:mother "
    "son:daughter brother:sister husband:wife uncle:aunt king:queen prince:princess gentleman:lady dad:mom"
)
OPPOSITE = {a: b for pair in PAIRS.split() for a, b in itertools.permutations(pair.split(":"))}
OPPOSITE |= {"his": "her", "hers": "his", "miss": "mr"}
# Before these, or a mark, "her" is "him".
OBJECT = re.compile(r"\s*([^\w\s]|$)|\s+(a|an|the|to|and|in|on|at|with|as|that|for|from|by|up|so|if|of)\b")


def paired_rows(result: Any, gold: pd.DataFrame) -> Iterator[tuple[Any, Any]]:
    """Each marked state with our row of the same word, or of the same speaker."""
    states = result.states.merge(result.sentences, on=["story_id", "sentence_number"])
    for row in gold.dropna(subset="character").itertuples():
        at = (row.sentence_start + row.sentence_end) / 2 if np.isnan(row.mention_start) else row.mention_start
        ours = states[(states.story_id == row.story_id) & (states.start <= at) & (at < states.end)]
        found = result.mentions[result.mentions.story_id == row.story_id]
        found = found[(found.start <= at) & (at < found.end)]
        who = found.character_id[found.end == found.end.min()]
        ours = ours[ours.speaks if np.isnan(row.mention_start) else ours.character_id.isin(who)]
        yield from ((row, one) for one in ours.head(1).itertuples())


def cells(cell: object) -> list[str]:
    return cell.split("|") if isinstance(cell, str) and cell else []


def score_cues(pairs: list[tuple[Any, Any]], texts: dict[str, str]) -> dict[str, float]:
    """A cue is right if it has the character, the emotion and a word of a marked one."""
    right = said = marked = right_words = of_felt = 0
    for gold, ours in pairs:
        theirs = {
            emotion: set(texts[gold.story_id][int(start) : int(end)].split())
            for emotion, start, end in (re.split("[:-]", cue) for cue in cells(gold.cues))
        }
        own = dict(cue.split(":", 1) for cue in cells(ours.cues))
        right += sum(bool(set(words.split()) & theirs.get(emotion, set())) for emotion, words in own.items())
        both = own.keys() & theirs.keys()
        right_words += sum(bool(set(own[emotion].split()) & theirs[emotion]) for emotion in both)
        said, marked, of_felt = said + len(own), marked + len(theirs), of_felt + len(both)
    return {"precision": right / said, "recall": right / marked, "where both give one": right_words / of_felt}


def matrices(pairs: list[tuple[Any, Any]], task: str) -> tuple[np.ndarray, np.ndarray]:
    truth = [[label in cells(getattr(gold, task)) for label in LABELS[task]] for gold, _ in pairs]
    columns = [f"p_{column_name(f'{task}:{label}')}" for label in LABELS[task]]
    return np.array(truth), np.array([[getattr(ours, column) for column in columns] for _, ours in pairs])


def calibration(truth: np.ndarray, chances: np.ndarray) -> dict[str, float]:
    """The expected error over ten equal ranges, the same above the first, and the worst label's mean."""
    bins, errors = (chances * BINS).astype(int).ravel(), (chances - truth).ravel()
    by_bin = abs(np.bincount(bins, errors))
    return {
        "error": by_bin.sum() / len(bins),
        "error above 0.1": by_bin[1:].sum() / (bins > 0).sum(),
        "worst mean": abs((chances - truth).mean(0)).max(),
    }


def told_apart(truth: np.ndarray, chances: np.ndarray) -> pd.DataFrame:
    """How two probabilities correlate, and the AUC of their ratio where only one emotion is felt."""
    rows = []
    for a, b in itertools.combinations(range(len(EMOTIONS)), 2):
        one, ratio = truth[:, a] != truth[:, b], (chances[:, a] + 1e-4) / (chances[:, b] + 1e-4)
        correlation = np.corrcoef(chances[:, a], chances[:, b])[0, 1]
        rows.append((EMOTIONS[a], EMOTIONS[b], correlation, roc_auc_score(truth[one, a], ratio[one])))
    return pd.DataFrame(rows, columns=["one", "other", "correlation", "AUC"]).sort_values("AUC")


def swapped(text: str, names: set[str], cast: pd.DataFrame, flips: bool) -> str:
    """Each word of `names` becomes one from elsewhere, of its bearer's gender or, with `flips`, the other."""
    rng, new = random.Random(text), {}
    pools = {gender: rng.sample(own.split(), len(own.split())) for gender, own in NAMES.items()}
    for place, name in enumerate(sorted(names)):
        is_hers = (cast.pronouns[cast.character.str.contains(name)] == "she/her").any()
        pool = pools["she/her" if is_hers != flips else "he/him"]
        new[name] = pool[place % len(pool)]

    def other(found: re.Match[str]) -> str:
        word = found[0].lower()
        if not flips or word not in OPPOSITE or found[0] == "miss":
            return new.get(found[0], found[0])
        word = "his" if word == "her" and not OBJECT.match(text, found.end()) else OPPOSITE[word]
        return word.title() if found[0][0].isupper() else word

    return re.sub(r"\w+", other, text)


def labels_by_place(result: Any, texts: dict[str, str]) -> dict[tuple[Any, ...], set[tuple[str, ...]]]:
    """A row is known by its sentence and the number of words before its first mention there."""
    firsts = result.mentions.groupby(["story_id", "sentence_number", "character_id"]).start.min().to_dict()
    found: dict[tuple[Any, ...], set[tuple[str, ...]]] = {}
    for row in result.states.itertuples():
        start = firsts.get((row.story_id, row.sentence_number, row.character_id))
        place = len(texts[row.story_id][:start].split()) if start is not None else -row.sentence_number
        found.setdefault((row.story_id, place), set()).add(tuple(getattr(row, task) for task in LABELS))
    return found


def main(folder: Path, split: str = "validation", model: Path | None = None) -> None:
    passages, gold = (pd.read_csv(folder / f"{name}.csv") for name in ("passages", "states"))
    texts = passages[passages.split == split].set_index("story_id").text.to_dict()
    result, gold = storymind.analyze(texts, model=model), gold[gold.split == split]
    pairs = list(paired_rows(result, gold))
    print(f"{len(pairs)} rows are paired. Cues:", pd.Series(score_cues(pairs, texts)).round(3).to_dict())
    print(pd.DataFrame({task: calibration(*matrices(pairs, task)) for task in LABELS}).round(4))
    print(told_apart(*matrices(pairs, "plutchik")).round(2).to_string(index=False))

    common = {"The", "She", "They", "His", "Her", "God", "Old", "Little", "Young", "You", "Someone"}
    names = {
        story: {
            word
            for word in re.findall(r"\b[A-Z][a-z]{2,}", " ".join(rows.character.dropna())) or ()
            if word in texts[story] and word not in common
            if not (PEOPLE.is_noun(word.lower()) or word.lower() in PEOPLE.title_kinds)
        }
        for story, rows in gold.groupby("story_id")
    }
    before, casts = labels_by_place(result, texts), result.characters
    for what, flips in (("names", False), ("genders", True)):
        others = {
            story: other
            for story, text in texts.items()
            if (other := swapped(text, names[story], casts[casts.story_id == story], flips)) != text
        }
        after = labels_by_place(storymind.analyze(others, model=model), others)
        kept = [after.get(place) == labels for place, labels in before.items() if place[0] in others]
        print(
            f"Other {what} in {len(others)} passages: {np.mean(kept):.1%} of {len(kept)} rows are the same."
        )


if __name__ == "__main__":
    typer.run(main)
