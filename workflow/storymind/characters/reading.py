"""Applies the network to one story, a window at a time."""

import bisect
import itertools

import numpy as np
import torch
from torch import Tensor

from storymind.characters.network import TAGS, Reader
from storymind.characters.pairs import ADDRESSEE, NAME, SPEAKER, Pairs, Place
from storymind.characters.windows import Window
from storymind.characters.words import Word, quotations_of, words_of
from storymind.core.parallel import Mapper
from storymind.core.progress import advance
from storymind.core.records import Reading, Spot, Story

# Words this likely are kept, as the rest of a book may show that they are names.
LEAST_CHANCE = 0.3
ALWAYS = {"I", "he", "He", "she", "She"}
LINKS, BLOCK = 24, 128


def read_story(reader: Reader, story: Story, mapper: Mapper) -> Reading:
    words = words_of(story.text)
    windows, quotations = reader.cutter.windows(words), quotations_of(words)
    mapper = mapper if len(windows) > 2 else map

    def read(window: Window) -> tuple[dict[Place, float], Tensor]:
        [vectors] = reader.top(reader.trunk([window]), [window])
        found = _mentions(reader.heads.tag(vectors).softmax(1).cpu().numpy(), window.first, words)
        low, high = (bisect.bisect_left(quotations, (at,)) for at in (window.first, window.stop))
        found |= {Place(kind, *span): 1 for span in quotations[low:high] for kind in (SPEAKER, ADDRESSEE)}
        found = dict(sorted(found.items(), key=lambda item: item[0].position))
        advance((len(windows) > 2) / len(windows))
        return found, reader.heads.spots(vectors, list(found), window.first)

    parts = list(mapper(read, windows))
    if not (found := dict(itertools.chain.from_iterable(own.items() for own, _ in parts))):
        return Reading(story.story_id)
    vectors, pairs = torch.cat([own for _, own in parts]), Pairs(list(found), words)

    def link(start: int) -> np.ndarray:
        rows = np.arange(start, min(start + BLOCK, len(found)))
        others, logits, same = reader.heads.links(vectors, pairs, rows)
        chances = logits.softmax(1)[:, 1:].cpu().numpy()
        # That two neighbouring speeches are by different people is worth as much as a link.
        is_turn = (pairs.sort[rows, None] < 2) & (pairs.sort[others] < 2) & (others >= 0)
        best = np.argsort(-(chances + is_turn * (is_turn.cumsum(1) <= LINKS // 2)), 1, kind="stable")[
            :, :LINKS
        ]
        kept = np.stack([np.take_along_axis(one, best, 1) for one in (others, chances, same.cpu().numpy())])
        return np.pad(kept, [(0, 0), (0, 0), (0, min(LINKS, len(found)) - best.shape[1])], constant_values=-1)

    links = np.concatenate(list(mapper(link, range(0, len(found), BLOCK))), 1).astype(np.float32)
    spots = [Spot(at.kind, words[at.first].start, words[at.last].end, chance) for at, chance in found.items()]
    order = pairs.order[:, None].astype(np.float32)
    return Reading(
        story.story_id, spots, reader.heads.gender(vectors).softmax(1).cpu().numpy(), order, *links
    )


def _mentions(chances: np.ndarray, first: int, words: list[Word]) -> dict[Place, float]:
    found, tags, start = {}, chances.argmax(1), 0
    for index, word in enumerate(words[first : first + len(tags)]):
        if word.text in ALWAYS:
            chances[index], tags[index] = np.eye(len(TAGS))[-1], len(TAGS) - 1
    for index in np.flatnonzero(chances[:, 2:].sum(1) > LEAST_CHANCE).tolist():
        if tags[index] == 1 and index + 1 < len(tags) and tags[index + 1] in (1, 2):
            continue
        kind, opening = TAGS[2 + chances[index, 2:].argmax()], index
        while (
            kind == NAME and opening > start and tags[opening - 1] == 1 and words[first + opening].gap != "\n"
        ):
            opening -= 1
        found[Place(kind, first + opening, first + index)] = float(1 - chances[index, 0])
        start = index + 1
    return found
