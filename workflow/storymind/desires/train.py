"""Trains the desire model, calibrated on validation and blind to fold 0."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import f1_score
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from storymind.config import JudgeEncoder, Schedule
from storymind.core.errors import StorymindError
from storymind.core.records import Cast, Desires, Story
from storymind.desires.gold import Case, cases_of, is_evidence
from storymind.desires.manifest import Calibration, JudgeManifest
from storymind.desires.network import Judge, Question
from storymind.nn.runtime import Runtime
from storymind.nn.training import batches_by_length, fit

Asked = tuple[Case, Question]

# By how many of three annotators agreed. Where one dissented, the target is less than certain.
CERTAINTY = {2: 0.85}
UNKNOWN_WEIGHT, EVIDENCE_WEIGHT = 0.5, 0.3
UNKNOWN_THRESHOLDS = np.arange(0.2, 0.625, 0.025).round(3)
# Pulls a calibration towards leaving the logits alone, which matters where validation is small.
CALIBRATION_PRIOR = 2.0


def train_judge(
    stories: Iterable[Story],
    casts: Iterable[Cast],
    desires: Iterable[Desires],
    encoder: JudgeEncoder,
    start: Path | None,
    schedule: Schedule,
    runtime: Runtime,
    checkpoint: Path,
    folder: Path,
) -> None:
    if start and JudgeManifest.load(start).encoder != encoder:
        print(f"The weights of {start} do not fit these settings, so training starts afresh.", flush=True)
        start = None
    torch.manual_seed(schedule.seed)
    network = Judge(encoder, runtime, start, for_training=True)
    asked = [
        (case, network.ask(case.passage))
        for case in cases_of(stories, casts, desires)
        if case.split != "test"
    ]
    training = [pair for pair in asked if pair[0].split == "train"]
    validation = batches_by_length(
        [pair for pair in asked if pair[0].split == "validation"], _length, schedule.batch_size
    )
    held_out = [case for batch in validation for case, _ in batch]
    if not training or not held_out:
        raise StorymindError("after skipping, no labelled desires are left for training or for validation")

    def validation_logits() -> Tensor:
        return torch.cat([network([question for _, question in batch])[0] for batch in validation])

    def loss(batch: list[Asked]) -> Tensor:
        status, evidence = network([question for _, question in batch])
        return _status_loss(status, [case for case, _ in batch]) + EVIDENCE_WEIGHT * _evidence_loss(
            evidence, batch
        )

    # A few hundred rows give a noisy F1, so the loss chooses the epoch.
    history = fit(
        network,
        training,
        _length,
        loss,
        lambda: -round(float(_status_loss(validation_logits(), held_out)), 4),
        schedule,
        checkpoint,
        "tune_judge",
    )
    with torch.no_grad():
        logits = validation_logits().cpu().numpy()
    manifest = calibrated(
        JudgeManifest(encoder=encoder), logits, np.array([case.gold.status for case in held_out])
    )
    manifest.training = history.record(schedule, len(training)) | {"inherited": start is not None}
    manifest.save(folder)
    network.save(folder)


def calibrated(manifest: JudgeManifest, logits: np.ndarray, statuses: np.ndarray) -> JudgeManifest:
    """With Platt scaling of both logits, and the threshold for `unknown` with the best three-class F1."""
    known = statuses != "unknown"
    scaling = {
        "fulfilled": _platt(logits[known, 0], statuses[known] == "fulfilled"),
        "unknown": _platt(logits[:, 1], ~known),
    }
    candidates = [
        manifest.model_copy(update=scaling | {"unknown_threshold": float(t)})
        for t in UNKNOWN_THRESHOLDS[::-1]
    ]
    return max(
        candidates,
        key=lambda model: f1_score(
            statuses, [model.verdict(a, b, 0).status for a, b in logits], average="macro"
        ),
    )


def _platt(logits: np.ndarray, truth: np.ndarray) -> Calibration:
    def cost(line: np.ndarray) -> float:
        scaled = line[0] * logits.astype(float) + line[1]
        return (
            -np.log(expit(np.where(truth, scaled, -scaled)) + 1e-12).sum()
            + CALIBRATION_PRIOR * np.square(line - [1, 0]).sum()
        )

    slope, offset = minimize(cost, np.array([1.0, 0.0])).x.round(4).tolist()
    return Calibration(slope=slope, offset=offset)


def _length(pair: Asked) -> int:
    return len(pair[1])


def _status_loss(logits: Tensor, cases: list[Case]) -> Tensor:
    targets, weights = [], []
    for case in cases:
        status, certainty = case.gold.status, CERTAINTY.get(case.gold.agreement, 1.0)
        targets.append([certainty if status == kind else 1 - certainty for kind in ("fulfilled", "unknown")])
        weights.append([float(status != "unknown"), UNKNOWN_WEIGHT])
    return binary_cross_entropy_with_logits(
        logits, logits.new_tensor(targets), logits.new_tensor(weights), reduction="sum"
    ) / len(cases)


def _evidence_loss(logits: Tensor, batch: list[Asked]) -> Tensor:
    """Any marked sentence is a right answer."""
    marked = torch.zeros_like(logits, dtype=torch.bool)
    for row, (case, question) in enumerate(batch):
        texts = {sentence.number: sentence.text for sentence in case.passage.sentences}
        for place, number in enumerate(question.numbers if case.gold.status != "unknown" else ()):
            marked[row, place] = is_evidence(texts[number], case.gold.evidence)
    usable = marked.any(1)
    return -logits[usable].log_softmax(1).masked_fill(~marked[usable], -torch.inf).logsumexp(1).sum() / len(
        batch
    )
