import json
import tomllib

import pytest
import yaml

from storymind import StorymindError
from storymind.config import json_schema, load_config
from storymind.core.files import ROOT


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"infer": {"solvr": "highs"}}, "unknown setting 'infer.solvr'; did you mean 'solver'?"),
        ({"inptu": "a.txt"}, "unknown setting 'inptu'; did you mean 'input'?"),
        (
            {"infer": {"solver": "cplex"}},
            "'infer.solver' cannot be 'cplex': expected 'auto', 'gurobi' or 'highs'",
        ),
        ({"shards": 0}, "'shards' cannot be 0: expected 'auto' or greater than 0"),
        ({"encoder": "bert"}, "'encoder' cannot be 'bert'"),
        ({"corpora": {"mine": {"paht": "a"}}}, "unknown setting 'corpora.mine.paht'"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(StorymindError, match=message):
        load_config(settings)


def test_another_encoder_does_not_inherit_the_default_revision(config):
    assert config.encoder.revision
    assert load_config({"encoder": {"name": "other"}}).encoder.revision is None
    assert load_config({"encoder": {"name": "other", "revision": "abc"}}).encoder.revision == "abc"


@pytest.mark.parametrize(
    "preset", sorted((ROOT / "workflow" / "presets").glob("*.yaml")), ids=lambda path: path.stem
)
def test_each_preset_changes_valid_settings(preset, config):
    assert load_config(yaml.safe_load(preset.read_text())) != config


def test_the_published_schema_is_the_one_that_is_checked():
    assert json.loads((ROOT / "workflow" / "schemas" / "config.schema.json").read_text()) == json_schema()


def test_the_conda_environments_pin_what_the_package_pins():
    pinned = set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    for environment in (ROOT / "envs").glob("*.yaml"):
        assert set(yaml.safe_load(environment.read_text())["dependencies"][-1]["pip"]) <= pinned
