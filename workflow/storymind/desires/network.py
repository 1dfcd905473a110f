"""Our desire model: an entailment model that reads a passage against the desire's outcome."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import torch
import transformers
from torch import Tensor, nn

from storymind.config import JudgeEncoder
from storymind.core.errors import StorymindError
from storymind.core.migrations import ADAPTER, NETWORK
from storymind.desires.passage import Passage, one_line
from storymind.nn.backbone import load_backbone, load_tokenizer, save_adapter
from storymind.nn.runtime import Runtime
from storymind.nn.tensors import autocast, load_weights, padded, save_weights

MAX_OUTCOME_TOKENS = 48
# The desire's own sentence may take this share of the room, so that some of what follows is read.
OWN_SHARE = 0.6


@dataclass(frozen=True)
class Question:
    """`sentences` gives each token's place in `numbers`, or -1 outside the passage."""

    ids: list[int]
    sentences: list[int]
    numbers: list[int]

    def __len__(self) -> int:
        return len(self.ids)


class PositionsOnce(nn.Module):
    """DeBERTa projects its table of relative positions anew for each input: half its work on a short one."""

    def __init__(self, projection: nn.Module, positions: int) -> None:
        super().__init__()
        self.projection, self.positions = projection, positions
        self.projected: Tensor | None = None

    def forward(self, rows: Tensor) -> Tensor:
        if rows.shape[1] != self.positions:
            return self.projection(rows)
        if self.projected is None:
            self.projected = self.projection(rows)
        return self.projected


class Judge(nn.Module):
    """Gives, for each question, two logits and one for each sentence.

    The two are: fulfilled against unfulfilled, and unknown against both. They start from the entailment
    model's own verdict. A sentence's logit says that it is the evidence.
    """

    def __init__(
        self, settings: JudgeEncoder, runtime: Runtime, start: Path | None, for_training: bool
    ) -> None:
        super().__init__()
        self.settings, self.runtime, self.for_training = settings, runtime, for_training
        self.tokenizer = load_tokenizer(settings.name, settings.revision)
        kind = transformers.AutoModelForSequenceClassification
        self.backbone = load_backbone(
            settings, runtime, start / ADAPTER if start else None, for_training, kind
        )
        classes = {name.lower(): place for place, name in self.backbone.config.id2label.items()}
        if set(classes) != {"entailment", "contradiction", "neutral"}:
            raise StorymindError(
                f"desires.encoder must be a three-way entailment model, which '{settings.name}' is not"
            )
        self.classes = [classes[name] for name in ("entailment", "contradiction", "neutral")]
        # The table is known by its length, so no input may be as long.
        positions = 2 * getattr(self.backbone.config, "position_buckets", 0)
        if not for_training and positions > settings.max_tokens:
            for attention in [m for m in self.backbone.modules() if getattr(m, "share_att_key", False)]:
                attention.query_proj = PositionsOnce(attention.query_proj, positions)
                attention.key_proj = PositionsOnce(attention.key_proj, positions)
        width = self.backbone.config.hidden_size
        self.heads = nn.ModuleDict(
            {"prior": nn.Linear(3, 2), "status": nn.Linear(2 * width, 2), "evidence": nn.Linear(width, 1)}
        )
        for parameter in self.heads.parameters():
            nn.init.zeros_(parameter)
        self.heads["prior"].weight.data = torch.tensor([[0.2, -0.2, 0.0], [-0.1, -0.1, 0.0]])
        self.heads["prior"].bias.data = torch.tensor([0.5, -1.8])
        if start:
            self.heads.load_state_dict(load_weights(start / NETWORK))
        self.heads.to(runtime.device)

    def save(self, folder: Path) -> None:
        save_adapter(folder / ADAPTER, self.backbone)
        save_weights(folder / NETWORK, self.heads.state_dict())

    def ask(self, passage: Passage) -> Question:
        """Past `max_tokens`, what comes before goes first, and then the end of what follows."""
        before = passage.before[max(len(passage.before) - self.settings.sentences_before, 0) :]
        sentences = [*before, passage.sentence, *passage.after]
        texts = [f" {one_line([sentence])}" for sentence in sentences]
        lead = passage.sentence.text[: passage.desire.start - passage.sentence.start]
        *pieces, outcome, lead_ids = self.tokenizer(
            [*texts, passage.desire.outcome, lead], add_special_tokens=False, verbose=False
        )["input_ids"]
        outcome = outcome[:MAX_OUTCOME_TOKENS]
        room = self.settings.max_tokens - len(outcome) - 3
        own = len(before)
        share = int(OWN_SHARE * room)
        cut = max(min(len(lead_ids) - share // 3, len(pieces[own]) - share), 0)
        pieces[own] = pieces[own][cut : cut + share] or [self.tokenizer.unk_token_id]
        tokens = [(token, place) for place, piece in enumerate(pieces) for token in piece]
        first = min(max(len(tokens) - room, 0), sum(map(len, pieces[:own])))
        ids, places = zip(*tokens[first : first + room], strict=True)
        kept = list(dict.fromkeys(places))
        separator = self.tokenizer.sep_token_id
        return Question(
            [self.tokenizer.cls_token_id, *ids, separator, *outcome, separator],
            [-1, *map(kept.index, places), *itertools.repeat(-1, len(outcome) + 2)],
            [sentences[place].number for place in kept],
        )

    def forward(self, questions: list[Question]) -> tuple[Tensor, Tensor]:
        """`[questions, 2]`, and `[questions, sentences]` padded with minus infinity."""
        device = self.runtime.device

        ids = padded([question.ids for question in questions], self.tokenizer.pad_token_id, self.runtime)
        mask = padded([[1] * len(question) for question in questions], 0, self.runtime)
        with autocast(self.runtime, self.for_training):
            output = self.backbone(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        states = nn.functional.layer_norm(
            output.hidden_states[-1].float(), output.hidden_states[-1].shape[-1:]
        )
        places = padded([question.sentences for question in questions], -1, self.runtime)
        members = (places[:, None, :] == torch.arange(int(places.max()) + 1, device=device)[:, None]).float()
        sizes = members.sum(2)
        evidence = self.heads["evidence"](members @ states / sizes.clamp(min=1)[..., None]).squeeze(2)
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        # Scaled down, or a step of the adapter's size would throw the logits about.
        status = self.heads["status"](torch.cat([states[:, 0], mean], 1) / 8)
        return status + self.heads["prior"](output.logits.float()[:, self.classes]), evidence.masked_fill(
            sizes == 0, -torch.inf
        )
