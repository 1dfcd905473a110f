"""A lesson's loss, and how much of it the model gets right."""

import random
from collections import Counter

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from storymind.characters.network import GENDERS, NEVER, TAGS, Reader
from storymind.characters.pairs import NAME, NOUN, PRONOUN, Pairs
from storymind.characters.training.augmentation import varied
from storymind.characters.training.lessons import Lesson, Passage
from storymind.characters.windows import Window
from storymind.characters.words import PRONOUNS, Word
from storymind.nn.tensors import autocast

UNKNOWN = -100
DROPOUT = 0.15
# Against a link's 1.
TAG_WEIGHT, GENDER_WEIGHT, SAME_WEIGHT, VOICE_WEIGHT = 0.7, 0.15, 0.03, 1.5
# An unlabelled mention serves as a candidate for the character that the model is this sure of.
SURE = 0.85
SPOTS_PER_LESSON = 100
KEPT_WINDOWS = 2000


class Objective:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._trunks: dict[tuple[int, ...], Tensor] = {}

    def __call__(self, lesson: Lesson, counts: Counter[str]) -> Tensor:
        """Dropout has its own generator, as lessons are read side by side."""
        rng, read, windows, keeps = random.Random(lesson.seed), [], [], False
        generator = torch.Generator().manual_seed(rng.getrandbits(32))

        def dropped(vectors: Tensor) -> Tensor:
            kept = torch.rand(vectors.shape, generator=generator).to(vectors.device) > DROPOUT
            return vectors * kept / (1 - DROPOUT) if lesson.seed else vectors

        for passage in lesson.passages:
            plain = passage.text.words[passage.start : passage.stop]
            words = varied(plain, passage.who, passage.text.genders, rng) if lesson.seed else plain
            own = self.reader.cutter.windows(words)
            keeps |= words is plain and (passage.text.marked == "all" or not lesson.seed)
            read.append((passage, words, own))
            windows += own
        trunk, heads, losses = self._trunk(windows, keeps), self.reader.heads, []
        with autocast(self.reader.runtime):
            vectors = map(dropped, self.reader.top(trunk, windows))
            for passage, words, own in read:
                spots, tags = [], []
                for window, one in zip(own, vectors, strict=False):
                    places = [at for at in passage.who if window.first <= at.position[0] < window.stop]
                    spots.append(heads.spots(one, places, window.first))
                    tags.append(heads.tag(one))
                losses.append(TAG_WEIGHT * self._tag_loss(torch.cat(tags).float(), passage, counts))
                if passage.who:
                    losses.append(self._spot_loss(dropped(torch.cat(spots)), passage, words, counts))
        return torch.stack(losses).sum() / SPOTS_PER_LESSON

    def _trunk(self, windows: list[Window], keeps: bool) -> list[Tensor]:
        """Each is read alone where it may be kept, so that it is the same whenever it is made."""
        if not keeps:
            return self.reader.trunk(windows)
        found = [
            self._trunks[one.ids] if one.ids in self._trunks else self.reader.trunk([one])[0]
            for one in windows
        ]
        if len(self._trunks) < KEPT_WINDOWS:
            self._trunks |= {one.ids: trunk for one, trunk in zip(windows, found, strict=True)}
        return found

    def _tag_loss(self, logits: Tensor, passage: Passage, counts: Counter[str]) -> Tensor:
        marked, words = passage.text.marked, passage.text.words[passage.start : passage.stop]
        used = {words[place.last].text.lower() for place in passage.who if not place.is_voice}
        used |= set(PRONOUNS) - {"it", "its"} | ({"it", "its"} if "it" in map(PRONOUNS.get, used) else set())
        may_be = [word.text[0].isupper() or word.text.lower() in used for word in words]
        tags = [0 if marked == "all" or (marked == "most" and not unsure) else UNKNOWN for unsure in may_be]
        for place, who in passage.who.items():
            if place.kind == NAME or (who and marked != "some" and not place.is_voice):
                tags[place.first : place.last + 1] = [1] * (place.last - place.first) + [
                    TAGS.index(place.kind)
                ]
        truth = torch.tensor(tags, device=logits.device)
        if marked == "all":
            found, wanted = logits.argmax(1) > 1, truth > 1
            counts.update(
                {"mentions": 2 * int((found & wanted).sum()), "all mentions": int(found.sum() + wanted.sum())}
            )
        return cross_entropy(logits, truth, reduction="sum")

    def _spot_loss(self, spots: Tensor, passage: Passage, words: list[Word], counts: Counter[str]) -> Tensor:
        places, names = list(passage.who), ["", *dict.fromkeys(filter(None, passage.who.values()))]
        pairs, who = Pairs(places, words), np.array([names.index(one) for one in passage.who.values()])
        others, logits, same = self.reader.heads.links(spots, pairs, np.arange(len(places)))
        guessed = _with_guesses(who, others, logits.detach().softmax(1).cpu().numpy(), pairs.order)
        known = (others >= 0) & (guessed[others] > 0) & (who[:, None] > 0)
        right = known & (guessed[others] == who[:, None])

        kinds, is_voice = np.array([place.kind for place in places]), pairs.sort < 2
        is_whole, is_linked = passage.text.marked == "all", right.any(1)
        is_first = np.array([place in passage.firsts for place in places])
        # A pronoun's antecedent may lie before the passage, and any mention's may be unlabelled.
        is_new = ~is_linked & (who > 0) & (is_first | (is_whole & (kinds != PRONOUN)))
        may_be_new = is_new | (kinds != NOUN) | (passage.text.marked != "some")
        weights = (is_linked | is_new) * np.where(is_voice, VOICE_WEIGHT, 1)

        def tensor(*columns: np.ndarray) -> Tensor:
            return torch.as_tensor(np.column_stack(columns), device=spots.device)

        good, allowed = tensor(is_new, right), logits.masked_fill(~tensor(may_be_new, known), NEVER)
        costs = allowed.logsumexp(1) - allowed.masked_fill(~good, NEVER).logsumexp(1)
        hits = good.gather(1, allowed.argmax(1, keepdim=True))[:, 0].cpu().numpy()
        for kind, hit in zip(kinds[weights > 0].tolist(), hits[weights > 0].tolist(), strict=True):
            counts.update({kind: hit, f"all {kind}": 1})
        alike = binary_cross_entropy_with_logits(same, tensor(right).float(), reduction="none") * tensor(
            known
        )
        genders = [passage.text.genders.get(one) for one in passage.who.values()]
        truth = torch.tensor([GENDERS.index(one) if one else UNKNOWN for one in genders], device=spots.device)
        return (
            (costs * tensor(weights)[:, 0].float()).sum()
            + SAME_WEIGHT * (alike * (1 + 2 * tensor(is_voice))).sum()
            + GENDER_WEIGHT * cross_entropy(self.reader.heads.gender(spots).float(), truth, reduction="sum")
        )


def _with_guesses(who: np.ndarray, others: np.ndarray, chances: np.ndarray, order: np.ndarray) -> np.ndarray:
    guessed = who.copy()
    for row in order[who[order] == 0]:
        votes = np.bincount(guessed[others[row]], chances[row, 1:])
        guessed[row] = votes.argmax() * (votes.max() > SURE)
    return guessed
