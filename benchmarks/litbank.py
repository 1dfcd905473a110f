"""Scores the characters that storymind finds against LitBank's people (Bamman, Lewke and Mansoor, 2020).

    python benchmarks/litbank.py FOLDER

FOLDER holds LitBank's coreference files, a .txt and an .ann for each novel.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

import numpy as np
import typer
from scipy.optimize import linear_sum_assignment

from storymind.core.parallel import usable_cores
from storymind.core.records import Story
from storymind.pipeline import Pipeline

Span = tuple[int, int]
Clusters = dict[Span, Hashable]

NO_SPACE_BEFORE = re.compile(r"[.,;:!?)\]”’]+|n['’]t|['’](s|d|ll|re|ve|m)", re.IGNORECASE)
OPENERS = {'"', "“", "‘", "'", "(", "[", "``"}


def read_novel(path: Path) -> tuple[str, Clusters]:
    """The tokens joined into running text, and each person mention's entity.

    LitBank has no paragraphs. One begins with each sentence that opens a quotation or follows one's end.
    """
    text, places, quoted, ended = "", {}, False, False
    for line, sentence in enumerate(path.read_text(encoding="utf-8").splitlines()):
        glued = False
        for place, token in enumerate(sentence.split(" ")):
            closes = token in ("”", "’") or (token == '"' and quoted and place > 0)
            opens = token in OPENERS and not closes and (token != "'" or not place)
            if not place:
                text += "\n\n" if opens or ended else " "
            elif not (glued or closes or NO_SPACE_BEFORE.fullmatch(token)):
                text += " "
            places[line, place] = len(text), len(text) + len(token)
            text += token
            glued, ended, quoted = opens, closes, opens if token == '"' else quoted
    rows = [line.split("\t") for line in path.with_suffix(".ann").read_text(encoding="utf-8").splitlines()]
    entities = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    return text, {
        (places[int(row[2]), int(row[3])][0], places[int(row[4]), int(row[5])][1]): entities.get(
            row[1], row[1]
        )
        for row in rows
        if row[0] == "MENTION" and row[7] == "PER"
    }


def aligned(mentions: Iterable[tuple[int, int, int]], gold: Clusters) -> Clusters:
    """Each of our spans becomes the shortest free gold span that holds its last letter, if there is one.

    Ours end at the head, where LitBank's run on over what follows. "They" is the set of its members.
    """
    members = defaultdict(set)
    for start, end, character in mentions:
        members[start, end].add(character)
    found: Clusters = {}
    for span in sorted(members, key=lambda span: span[1] - span[0]):
        around = [other for other in gold if other[0] < span[1] <= other[1] and other[0] >= span[0] - 30]
        shortest = min(around, key=lambda other: other[1] - other[0], default=span)
        found[span if shortest in found else shortest] = frozenset(members[span])
    return found


def counts(ours: Clusters, gold: Clusters) -> dict[str, np.ndarray]:
    """For each measure, the numerator and denominator of precision, and those of recall."""
    shared = Counter((ours[span], gold[span]) for span in ours.keys() & gold.keys())
    sizes = Counter(ours.values()), Counter(gold.values())
    links = sum(count - 1 for count in shared.values())
    alike = np.array([[2 * shared[a, b] / (sizes[0][a] + sizes[1][b]) for b in sizes[1]] for a in sizes[0]])
    best = alike[linear_sum_assignment(alike, maximize=True)].sum() if alike.size else 0

    def both(side: int, mentions: Clusters) -> Iterator[list[float]]:
        yield [shared.total(), len(mentions)]
        yield [links, len(mentions) - len(sizes[side])]
        yield [sum(count**2 / sizes[side][pair[side]] for pair, count in shared.items()), len(mentions)]
        yield [best, len(sizes[side])]

    return dict(
        zip(
            ("mentions", "MUC", "B3", "CEAF-e"),
            np.hstack([list(both(0, ours)), list(both(1, gold))]),
            strict=True,
        )
    )


def scores(novels: list[dict[str, np.ndarray]]) -> dict[str, float]:
    totals = {name: np.sum([novel[name] for novel in novels], 0) for name in novels[0]}
    f1 = {name: 200 / (total[1] / total[0] + total[3] / total[2]) for name, total in totals.items()}
    f1["coreference"] = (f1["MUC"] + f1["B3"] + f1["CEAF-e"]) / 3
    return {name: round(float(value), 1) for name, value in f1.items()}


def main(folder: Path, coreference: str = "none") -> None:
    texts, golds = zip(*map(read_novel, sorted(folder.glob("*.txt"))), strict=True)
    stories = [Story(str(number), text) for number, text in enumerate(texts)]
    pipeline = Pipeline({"annotate": {"coreference": coreference}}, threads=usable_cores())
    casts = pipeline.run(["characters"], ingest=stories)["characters"]
    results = [
        counts(aligned([(m.start, m.end, m.character_id) for m in cast.mentions], gold), gold)
        for cast, gold in zip(casts, golds, strict=True)
    ]
    print("development (the first novel by name, the third, ...):", scores(results[::2]))
    print("held out (the others):", scores(results[1::2]))


if __name__ == "__main__":
    typer.run(main)
