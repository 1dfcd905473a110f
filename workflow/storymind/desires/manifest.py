"""The desire model's `model.json`. Nothing here imports torch."""

from typing import Any

from pydantic import BaseModel, Field

from storymind.config import JudgeEncoder
from storymind.model.manifest import Versioned


class Calibration(BaseModel):
    """Turns a logit into a probability: sigmoid(slope * logit + offset)."""

    slope: float = 1.0
    offset: float = 0.0


class JudgeManifest(Versioned):
    encoder: JudgeEncoder
    fulfilled: Calibration = Calibration()
    unknown: Calibration = Calibration()
    unknown_threshold: float = 0.5
    patterns: dict[str, Any] = Field(default_factory=dict)
    training: dict[str, Any] = Field(default_factory=dict)
