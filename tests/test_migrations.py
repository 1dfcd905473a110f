"""Each folder of `models/` has a small model and its table, both written by the release of that format."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from helpers import SAMPLE
from storymind import StorymindError, analyze
from storymind.desires.manifest import JudgeManifest
from storymind.nn.stored import SHIPPED

MODELS = Path(__file__).parent / "models"


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_released_model_gives_its_old_labels(version):
    folder = MODELS / f"format-{version}"
    assert json.loads((folder / "states" / "model.json").read_text())["format_version"] == version
    settings = {"precision": "float32", "ingest": {"limit": 3}, "infer": {"transition_weight": 1}}
    states = analyze(SAMPLE, model=folder, config=settings).states
    old = pd.read_parquet(folder / "states.parquet")
    pd.testing.assert_frame_equal(states[list(old)], old, atol=2e-4)
    assert old.plutchik.nunique() > 2


def test_a_desire_model_of_format_one_opens_and_a_newer_one_is_refused(tmp_path):
    content = json.loads((SHIPPED / "desires" / "model.json").read_text())
    assert (content["format_version"], JudgeManifest.load(SHIPPED / "desires").unknown_threshold) == (1, 0.4)
    shutil.copytree(SHIPPED / "desires", tmp_path / "desires")
    (tmp_path / "desires" / "model.json").write_text(json.dumps(content | {"format_version": 99}))
    with pytest.raises(StorymindError, match="newer format"):
        analyze("Tom ran.", model=tmp_path)
