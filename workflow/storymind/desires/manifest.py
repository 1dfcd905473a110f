"""The desire model's `model.json`. Nothing here imports torch."""

import math

from pydantic import BaseModel

from storymind.config import JudgeEncoder
from storymind.core.records import Verdict
from storymind.nn.stored import Stored


class Calibration(BaseModel):
    slope: float = 1.0
    offset: float = 0.0

    def probability(self, logit: float) -> float:
        return (1 + math.tanh((self.slope * logit + self.offset) / 2)) / 2


class JudgeManifest(Stored):
    encoder: JudgeEncoder
    fulfilled: Calibration = Calibration()
    unknown: Calibration = Calibration()
    unknown_threshold: float = 0.5

    def verdict(self, fulfilled: float, unknown: float, evidence: int) -> Verdict:
        """From the two logits."""
        p_fulfilled, p_unknown = self.fulfilled.probability(fulfilled), self.unknown.probability(unknown)
        known = "fulfilled" if p_fulfilled >= 0.5 else "unfulfilled"
        return Verdict(
            "unknown" if p_unknown > self.unknown_threshold else known, p_fulfilled, p_unknown, evidence
        )
