"""Scores the mentions and speakers that storymind finds in raw text, with no cast given.

    storymind analyze CORPUS/texts --out OUT
    python benchmarks/who_is_who.py OUT CORPUS

CORPUS is one split of a corpus of books, in the form that docs/characters.md describes.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from scipy.optimize import linear_sum_assignment

Span = tuple[int, int]
Clusters = dict[Span, Hashable]


def aligned(mentions: Iterable[tuple[int, int, int]], gold: Clusters) -> Clusters:
    """Each of our spans becomes the shortest free gold span that holds its last letter, if there is one.

    Ours end at the head, where LitBank's run on over what follows. "They" is the set of its members.
    """
    members = defaultdict(set)
    for start, end, character in mentions:
        members[start, end].add(character)
    found: Clusters = {}
    holding = defaultdict(list)
    for span in gold:
        for end in range(span[0] + 1, span[1] + 1):
            holding[end].append(span)
    for span in sorted(members, key=lambda span: span[1] - span[0]):
        around = [other for other in holding[span[1]] if other[0] >= span[0] - 30]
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


def right(pairs: list[tuple[Hashable, Hashable]]) -> int:
    """Under the best pairing of our characters with the corpus's, so one split in two loses a part."""
    known = [(str(ours), theirs) for ours, theirs in pairs if ours]
    table = pd.crosstab(*map(pd.Series, zip(*known, strict=True))).to_numpy()
    return int(table[linear_sum_assignment(table, maximize=True)].sum())


def speaker_of(quotations: pd.DataFrame, start: int, end: int) -> Hashable:
    """Whoever we take to say at least half of it."""
    letters = (quotations.end.clip(upper=end) - quotations.start.clip(lower=start)).clip(lower=0)
    shares = letters.groupby(quotations.character_id).sum()
    return shares.idxmax() if 2 * shares.max() >= end - start else None


def main(out: Path, corpus: Path) -> None:
    mentions, quotations = (pd.read_parquet(out / f"{name}.parquet") for name in ("mentions", "quotations"))
    marked, spoken = (pd.read_csv(corpus / f"{name}.csv") for name in ("mentions", "quotations"))
    spoken, novels, hits = spoken[~spoken.speaker.str.startswith("_")], [], Counter[str]()
    for story, rows in marked.groupby("story_id"):
        gold: Clusters = {(row.start, row.end): row.character for row in rows.itertuples()}
        own = mentions.loc[mentions.story_id == story, ["start", "end", "character_id"]]
        ours = aligned(own.itertuples(index=False), gold)
        novels += [counts(ours, gold)] if marked.kind.notna().all() else []
        hits["mentions"] += right([(ours.get(span), who) for span, who in gold.items()])
    for story, rows in spoken.groupby("story_id"):
        own = quotations[quotations.story_id == story]
        hits["speakers"] += right(
            [(speaker_of(own, one.start, one.end), one.speaker) for one in rows.itertuples()]
        )
    print(f"Speakers right: {hits['speakers'] / len(spoken):.1%}")
    print(scores(novels) if novels else f"Marked mentions right: {hits['mentions'] / len(marked):.1%}")


if __name__ == "__main__":
    typer.run(main)
