"""Fingerprints follow the declarations."""

import functools
import shutil
import sys

import pytest
from pydantic import BaseModel

from helpers import SAMPLE, run
from storymind.config import load_config
from storymind.core.files import locate
from storymind.dag import plan as planning
from storymind.dag.fingerprints import Hashes
from storymind.dag.plan import Plan
from storymind.dag.stages import PUBLISHED
from storymind.nn.stored import SHIPPED

# Under these, every optional stage runs, and every setting has some use.
BASE = {
    "device": "cpu",
    "precision": "float32",
    "ingest": {"metadata": str(SAMPLE)},
    "graph": {"connectives": "resources/connectives.yaml", "aliases": "resources/markers.yaml"},
    "encoder": {"adapter_rank": 4},
    "characters": {"corpora": [{"path": str(SAMPLE), "lessons": 1}]},
    "pretrain": {"objective": "teacher", "input": [str(SAMPLE)]},
    "potentials": {"training": "hinge"},
    "baselines": {"sentiment": "corenlp"},
    "experiments": {
        "seeds": [0],
        "variants": {"ours": {}, "tfidf": {"baseline": "tfidf"}},
        "embeddings": ["ours"],
    },
}
MODEL = "encoder network graph.connectives graph.without_relations ingest.labels ingest.label_columns"
# What each name of `Resolved` is made from.
RESOLVED = {
    "sources": "input",
    "reading": "ingest.sheet ingest.text_column ingest.id_column ingest.metadata ingest.limit "
    "ingest.unselected_emotion_rating",
    "input_names": "input",
    "shard_names": "shards",
    "expected_labels": "ingest.labels ingest.label_columns",
    "relations": "graph.connectives graph.without_relations",
    "runtime": "device precision",
    "recipe": f"{MODEL} model tune.start",
    "teacher_recipe": MODEL.replace("encoder", "teacher.encoder"),
    "hinge_inference": "infer",
    "sentiment_parser": "annotate baselines.sentiment",
    "judge_start": "model desires.tune.start",
    "judge_model": "model",
    "wordnet": "corpora",
    "stored_reader": "model",
    "reader_start": "model characters.tune.start",
    "reader_corpora": "characters.corpora",
}
# These change no result, or only through a name above.
INCIDENTAL = {"java_heap_mb", "checkpoint_seconds"}
ONLY_RESOLVED = {"pretrain.input", "ingest.labels", "ingest.label_columns"}
# These choose which stages run, and how often.
WIRING = (
    "mode",
    "learn",
    "pretrain.objective",
    "potentials.training",
    "teacher.others",
    "experiments.",
    "ingest.for_",
    "characters.encoder.dropout",  # it can only be 0
)
OTHER_VALUES = {
    **{"device": "cuda", "precision": "bfloat16", "shards": 2, "optimizer": "sgd", "start": "scratch"},
    **{
        "coreference": "neural",
        "reading": "node",
        "design": "paper",
        "solver": "highs",
        "sentiment": "vader",
    },
    **{"threshold": 0.4, "transition_weight": 0.5, "layers": 3, "limit": 5, "sheet": "b", "id_column": "b"},
    **{"text_column": ["b"], "label_columns": ["maslow"], "without_relations": ["NEXT"], "enable": ["a"]},
    **{"disable": ["a"], "graph_layers": 3, "calibrate": "all"},
    **{"corpora": {"wordnet": {"sha256": "0"}}},
}


def leaves(section, prefix=""):
    for name, value in section:
        yield from (
            leaves(value, f"{prefix}{name}.") if isinstance(value, BaseModel) else [(prefix + name, value)]
        )


def other_value(name, value, folder):
    if name == "characters.corpora":
        return [{"path": str(SAMPLE), "lessons": 2}]
    if (last := name.split(".")[-1]) in OTHER_VALUES:
        return OTHER_VALUES[last]
    if isinstance(value, bool | int | float):
        return not value if isinstance(value, bool) else value + (1 if isinstance(value, int) else 0.01)
    if name == "model":
        for manifest in shutil.copytree(SHIPPED, folder / "model").glob("*/model.json"):
            manifest.write_text(manifest.read_text() + "\n")
        return str(folder / "model")
    if (path := locate(value[0] if isinstance(value, list) else value)).is_file():
        addition = {"labels": "mood: [glad]\n", "connectives": "\n"}.get(last, "\n")
        (folder / f"other{path.suffix}").write_text(path.read_text().replace("thereby", "hence") + addition)
        return str(folder / f"other{path.suffix}")
    return f"{value}x"


def versions(targets, *layers):
    plan = Plan(BASE, *layers)
    found = {}
    for variant, stage in plan.upstream(*targets):
        found.setdefault(stage.name, set()).add(variant.version(stage).folder)
    return found


@pytest.fixture(autouse=True, scope="module")
def _hashes(tmp_path_factory):
    Plan.hashes = Hashes(tmp_path_factory.mktemp("plan") / "memo.json")


@pytest.mark.parametrize("learn", ["states", "desires"])
def test_each_setting_reruns_exactly_the_stages_that_declare_it_and_those_that_follow(
    learn, tmp_path_factory
):
    mode = {"learn": learn}
    targets = [target for target in PUBLISHED if learn == "states" or target != "experiments"]
    before, stages = versions(targets, mode), Plan(BASE, mode).upstream(*targets)
    for setting, value in leaves(load_config(BASE, mode)):
        if setting.startswith(WIRING) or (learn == "desires" and not setting.startswith("desires.")):
            continue
        expected = set()
        for plan, stage in stages:
            declared = stage.settings.values()
            names = [name for one in declared for name in RESOLVED.get(one, "").split()]
            names += declared if setting not in ONLY_RESOLVED else []
            if stage.name == "ingest" and plan.resolved.labelled_input:
                names += ["pretrain.input", "pretrain.stories"]
            declares = any(f"{setting}.".startswith(f"{name}.") for name in names)
            # An experiment sets these itself.
            declares &= plan.layers[-1] == mode or setting not in (
                "tune.seed",
                "train.seed",
                "potentials.seed",
            )
            if declares or any(plan.maker(made) in expected for made in plan.needs(stage)):
                expected.add((plan, stage))
        other = other_value(setting, value, tmp_path_factory.mktemp("other"))
        change = functools.reduce(lambda inner, key: {key: inner}, reversed(setting.split(".")), other)
        rerun = {name for name, found in versions(targets, mode, change).items() if found != before[name]}
        is_incidental = setting.split(".")[-1] in INCIDENTAL
        assert (setting, rerun) == (
            setting,
            set() if is_incidental else {stage.name for _, stage in expected},
        )


def test_a_librarys_version_reruns_the_stages_that_it_decides(monkeypatch):
    before, installed = versions(["publish"]), planning.library_version
    monkeypatch.setattr(planning, "library_version", lambda name: installed(name) + "1" * (name == "scipy"))
    rerun = {name for name, found in versions(["publish"]).items() if found != before[name]}
    assert rerun == {"infer", "evaluate", "report", "publish"}


def test_planning_imports_no_heavy_library():
    script = "import sys, storymind.dag.rules, storymind.dag.job; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", script).stdout.split())
    assert "storymind.paper.stages" in loaded
    assert not loaded & {"torch", "transformers", "pandas", "scipy", "jpype"}


@pytest.mark.parametrize(
    ("change", "first"),
    [
        ({"mode": "analyze"}, "ingest"),
        ({"pretrain": {"objective": "link"}}, "pretrain"),
        ({"potentials": {"training": "none"}}, "predict"),
        ({"teacher": {"others": [{"tune": {"seed": 5}}]}}, "tune_teacher"),
    ],
)
def test_a_setting_that_chooses_stages_reruns_none_before_them(change, first):
    before = versions(["publish"])
    rerun = [name for name, found in versions(["publish"], change).items() if found != before.get(name)]
    assert (rerun[0], rerun[-1]) == (first, "publish")


def test_the_download_covers_corenlp_the_teachers_the_baselines_and_the_variants(config):
    variants = {"mine": {"settings": {"encoder": {"name": "mine"}}}}
    wanted = Plan(BASE, {"experiments": {"variants": variants}}).downloads()
    others = (
        config.encoder,
        config.teacher.encoder,
        config.desires.encoder,
        config.baselines.sentence_encoder,
    )
    assert {name for name, _ in wanted["encoders"]} == {"mine", *(encoder.name for encoder in others)}
    assert wanted["functions"] == ["annotate.install:fetch"]
