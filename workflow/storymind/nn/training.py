"""The one training loop: seeded, stopped early on validation, and resumable to the same weights."""

import json
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import safe_open
from torch import Tensor, nn

from storymind.config import Schedule
from storymind.core.errors import StorymindError
from storymind.core.parallel import Mapper
from storymind.core.progress import progress
from storymind.nn.tensors import load_weights, save_weights, trainable

E = TypeVar("E")

WEIGHT_DECAY = 0.01
MAX_GRADIENT_NORM = 5.0
LENGTH_JITTER = 0.15


@dataclass
class History:
    """`scores[0]` belongs to the starting weights, which are a candidate like any epoch's."""

    step: int = 0
    scores: list[float] = field(default_factory=list)

    @property
    def best_epoch(self) -> int:
        return self.scores.index(max(self.scores))

    def record(self, schedule: Schedule, passages: int) -> dict[str, Any]:
        """For a model's manifest."""
        return schedule.model_dump(include=set(Schedule.model_fields)) | {
            "passages": passages,
            "validation": self.scores,
        }


def batches_by_length(
    examples: Sequence[E], length: Callable[[E], int], size: int, seed: str | None = None
) -> list[list[E]]:
    """Batches with little padding. With a seed, their members and their order vary."""
    rng = random.Random(seed)
    ordered = sorted(
        examples, key=lambda example: length(example) * (1 + (rng.random() * LENGTH_JITTER if seed else 0))
    )
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches)) if seed else batches


def fit(
    module: nn.Module,
    examples: Sequence[E] | Callable[[int], Sequence[E]],
    length: Callable[[E], int],
    loss: Callable[[list[E]], Tensor],
    validate: Callable[[], float],
    schedule: Schedule,
    checkpoint: Path,
    title: str,
    mapper: Mapper = map,
) -> History:
    """Leaves `module` with the weights that `validate` scored highest, in evaluation mode.

    `examples` may be a function that gives as many for each epoch. `mapper` goes through a batch's parts.
    """
    of_epoch = examples if callable(examples) else lambda _: examples
    parameters = trainable(module)
    optimizer = _optimizer(list(parameters.values()), schedule)
    best: dict[str, Tensor] = {}
    history = _resume(checkpoint, parameters, best, optimizer) if checkpoint.exists() else History()
    if history.step:
        print(f"Training resumes from its checkpoint at step {history.step:,}.", flush=True)
    per_epoch = -(-len(of_epoch(0)) // schedule.batch_size)
    total = schedule.epochs * per_epoch
    warm_up = schedule.warm_up if schedule.warm_up >= 1 else schedule.warm_up * total

    def assess() -> None:
        module.eval()
        with torch.no_grad():
            history.scores.append(validate())
        if history.best_epoch == len(history.scores) - 1:
            best.update({name: value.detach().clone() for name, value in parameters.items()})

    def learn(part: list[E], batch_size: int) -> None:
        (loss(part) * len(part) / batch_size).backward()

    if not history.scores:
        assess()
    due = time.monotonic() + schedule.checkpoint_seconds
    with progress(f"Training: {title}", total, history.step) as bar:
        while (epoch := len(history.scores) - 1) < min(
            schedule.epochs, history.best_epoch + schedule.patience
        ):
            module.train()
            batches = batches_by_length(
                of_epoch(epoch), length, schedule.batch_size, f"{schedule.seed} {epoch}"
            )
            for batch in batches[history.step - epoch * per_epoch :]:
                # Seeded by step, so that a resumed run draws the same dropout.
                torch.manual_seed(schedule.seed * 1_000_003 + history.step)
                rise = (history.step + 1) / max(warm_up, 1)
                fall = (total - history.step) / max(total - warm_up, 1)
                optimizer.param_groups[0]["lr"] = schedule.learning_rate * min(rise, fall, 1)
                optimizer.zero_grad()
                parts = [
                    batch[at : at + schedule.part_size] for at in range(0, len(batch), schedule.part_size)
                ]
                list(mapper(learn, parts, [len(batch)] * len(parts)))
                if not nn.utils.clip_grad_norm_(parameters.values(), MAX_GRADIENT_NORM).isfinite():
                    raise StorymindError(f"training diverged in '{title}'; lower its learning_rate")
                optimizer.step()
                history.step += 1
                bar.update()
                if time.monotonic() > due:
                    _save(checkpoint, history, parameters, best, optimizer)
                    due = time.monotonic() + schedule.checkpoint_seconds
            assess()
            bar.set_postfix(validation=f"{history.scores[-1]:.2f}", refresh=False)
    module.load_state_dict(best, strict=False)
    module.eval()
    return history


def _optimizer(parameters: list[Tensor], schedule: Schedule) -> torch.optim.Optimizer:
    if schedule.optimizer == "sgd":
        return torch.optim.SGD(parameters)
    options: dict[str, Any] = {"betas": (0.9, 0.98), "eps": 1e-6} if schedule.optimizer == "roberta" else {}
    return torch.optim.AdamW(parameters, weight_decay=WEIGHT_DECAY, fused=True, **options)


def _save(
    path: Path,
    history: History,
    parameters: dict[str, Tensor],
    best: dict[str, Tensor],
    optimizer: torch.optim.Optimizer,
) -> None:
    tensors = {f"current/{name}": value for name, value in parameters.items()}
    tensors |= {f"best/{name}": value for name, value in best.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{key}": value for key, value in state.items()}
    save_weights(path, tensors, {"history": json.dumps(asdict(history))})


def _resume(
    path: Path, parameters: dict[str, Tensor], best: dict[str, Tensor], optimizer: torch.optim.Optimizer
) -> History:
    state: dict[int, dict[str, Tensor]] = {}
    for key, value in load_weights(path).items():
        match key.split("/"):
            case ["current", name]:
                parameters[name].data.copy_(value)
            case ["best", name]:
                best[name] = value
            case ["optimizer", index, name]:
                state.setdefault(int(index), {})[name] = value
    optimizer.load_state_dict({"state": state, "param_groups": optimizer.state_dict()["param_groups"]})
    with safe_open(path, "pt") as file:
        return History(**json.loads(file.metadata()["history"]))
