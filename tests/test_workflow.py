"""Plain `snakemake` in a copy of the project, as a researcher runs it."""

import functools
import http.server
import json
import os
import re
import shutil
import threading
from contextlib import contextmanager

import pandas as pd
import pytest

from helpers import copy_of_project, rules_run, small_sample, snakemake, write_yaml
from test_ingest import archive

STAGES = [
    "ingest",
    "layout",
    "annotate",
    "characters",
    "graph",
    "tune",
    "embed",
    "train",
    "predict",
    "infer",
    "evaluate",
    "report",
]


DESIRE_STAGES = ["ingest", "layout", "annotate", "characters", "find", "judge", "evaluate_desires", "report"]
ALL_STAGES = {*STAGES, *DESIRE_STAGES, "read"}


TOY_MODULE = """
from storymind.core.stage import OUTPUTS, Stage

Stage("toy", "toy.stages:count", needs=("characters",), settings={"title": "report.title"}, parts=OUTPUTS)


def count(casts, title, folder):
    (folder / "count.txt").write_text(f"{title}: {len(casts)}")
"""
TOY_RULE = """
rule toy:
    input: unpack(needs("toy"))
    output: directory(dag.folder("toy") + "/outputs")
    log: dag.folder("toy") + "/outputs.log"
    params: job=dag.job("toy")
    script: "../scripts/toy.py"
"""


def onwards(stage):
    chains = [*(chains := [STAGES, DESIRE_STAGES]), *([*chain[:2], "read", *chain[3:]] for chain in chains)]
    return {later for chain in chains if stage in chain for later in chain[chain.index(stage) :]}


def configured(project, *arguments, env=None, **settings):
    settings = {
        "input": ["few.csv"],
        "tune": {"epochs": 3, "batch_size": 2, "learning_rate": 1e-3},
    } | settings
    return snakemake(
        project, *arguments, "--configfile", write_yaml(project / "test.yaml", settings), env=env
    )


def stages_run(result):
    return rules_run(result) & ALL_STAGES


@contextmanager
def edited(path, addition="\nEDITED = 1\n"):
    original, status = path.read_bytes(), path.stat()
    path.write_bytes(original + addition.encode())
    try:
        yield
    finally:
        path.write_bytes(original)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_of_project(tmp_path_factory.mktemp("project"))
    # The shipped model sees hardly any disgust here, so it must learn that from these labels.
    pd.read_csv(small_sample(folder / "few.csv")).assign(plutchik="disgust").to_csv(
        folder / "few.csv", index=False
    )
    assert stages_run(configured(folder)) == ALL_STAGES
    return folder


def test_a_run_trains_from_the_shipped_model_and_writes_everything(project):
    latest = project / "results" / "latest"
    assert pd.read_csv(latest / "states.csv").story_id.nunique() == 8
    metrics = pd.read_parquet(latest / "metrics.parquet")
    assert set(metrics.split) == {"train", "validation"}
    assert set(metrics.inference) == {"before", "after"}
    assert metrics.query("task == 'plutchik' and label == '(all)'").f1.min() > 80
    training = json.loads((latest / "model/states/model.json").read_text())["training"]
    assert training["inherited"] == "everything"
    assert max(training["tune"]["validation"]) > training["tune"]["validation"][0] + 1
    assert max(training["train"]["validation"]) > training["train"]["validation"][0]
    assert "Marta had never baked bread" in (latest / "report.html").read_text()
    assert len(pd.read_csv(latest / "desires.csv")) >= 4
    [edges] = project.glob("results/graph/*/0000/edges.parquet")
    assert {"NEXT", "CNEXT", "CONTRAST"} <= set(pd.read_parquet(edges).relation)


def test_a_second_run_has_nothing_to_do_even_if_the_input_was_touched(project):
    (project / "few.csv").touch()
    assert "Nothing to be done" in configured(project).stderr


def test_an_inference_setting_reruns_what_follows_and_going_back_recomputes_nothing(project):
    states = project / "results" / "latest" / "states.csv"
    original = states.read_bytes()
    assert rules_run(configured(project, infer={"threshold": 0.9})) == onwards("infer")
    assert states.read_bytes() != original
    assert rules_run(configured(project)) == set()
    assert states.read_bytes() == original


@pytest.mark.parametrize(
    ("module", "stage"),
    [
        ("ingest/states.py", "ingest"),
        ("ingest/layout/pages.py", "layout"),
        ("annotate/language.py", "annotate"),
        ("characters/network.py", "read"),
        ("characters/following.py", "characters"),
        ("graph/discourse.py", "graph"),
        ("states/tune.py", "tune"),
        ("states/embed.py", "embed"),
        ("states/transitions.py", "train"),
        ("states/infer/solvers.py", "infer"),
        ("desires/wording.py", "find"),
        ("desires/network.py", "judge"),
        ("report/templates/report.css", "report"),
        ("core/progress.py", None),
        ("core/errors.py", None),
        ("paper/encoder.py", None),
    ],
)
def test_an_edit_to_a_stages_code_reruns_it_and_what_follows(project, module, stage):
    with edited(project / "workflow" / "storymind" / module):
        assert stages_run(configured(project, "--dry-run")) == onwards(stage)


def test_comments_and_a_precision_that_is_spelt_out_rerun_nothing(project):
    chosen = json.loads((project / "results/latest/run.json").read_text())["runtime"]
    package = project / "workflow" / "storymind"
    with (
        edited(package / "core/progress.py", "# A comment.\n"),
        edited(package / "states/tune.py", "# Too.\n"),
    ):
        assert rules_run(configured(project, "-n", **chosen)) == set()


def test_a_stage_is_added_by_a_module_a_rule_and_a_script(project):
    (project / "workflow/storymind/toy").mkdir()
    (project / "workflow/storymind/toy/stages.py").write_text(TOY_MODULE)
    (project / "workflow/scripts/toy.py").write_text(
        'from storymind.dag.job import run_stage\n\nrun_stage("toy", globals())\n'
    )
    with edited(project / "workflow/rules/report.smk", TOY_RULE):
        assert rules_run(configured(project, "toy")) == {"toy"}
        assert rules_run(configured(project, "toy", report={"title": "Mine"})) == {"toy"}
    shutil.rmtree(project / "workflow/storymind/toy")
    made = {path.read_text() for path in project.glob("results/toy/*/outputs/count.txt")}
    assert made == {"storymind report: 8", "Mine: 8"}


def test_the_encoders_share_the_cores_only_for_a_small_input_even_after_a_run(project):
    (project / "long.txt").write_text("Tom ran home. " * 3000)
    (project / "short.txt").write_text("Tom ran home.")
    for name, threads in (("long.txt", "2"), ("short.txt", "")):
        result = configured(project, "-n", input=[name], mode="analyze")
        job = re.search(r"rule embed:\n(?:    (?:threads: (\d)|.*)\n)*", result.stdout + result.stderr)
        assert (job[1] or "") == threads


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_the_rules_that_use_a_gpu_ask_for_one(project, device):
    targets = ["all", "experiments", "compare_desires"]
    experiments = {"seeds": [0], "embeddings": ["as configured"]}
    result = configured(project, *targets, "-nF", device=device, experiments=experiments)
    asking = set(
        re.findall(r"rule (\w+):\n(?:    .*\n)*    resources: .*gpu=1", result.stdout + result.stderr)
    )
    wanted = {"read", "tune", "embed", "train", "judge", "embedding_analysis", "desire_baseline"}
    assert (result.returncode, asking) == (0, wanted if device == "cuda" else set())


def test_a_moved_input_recomputes_nothing(project):
    (project / "elsewhere").mkdir()
    shutil.copy(project / "few.csv", project / "elsewhere" / "renamed.csv")
    assert rules_run(configured(project, "-n", input=["elsewhere/renamed.csv"])) <= {"report"}


def test_an_input_replaced_by_an_older_file_is_noticed(project):
    with edited(project / "few.csv", "new,1,Al ran.,Al,True,,,joy\n"):
        os.utime(project / "few.csv", (0, 0))
        assert stages_run(configured(project, "--dry-run")) == ALL_STAGES


def test_a_deleted_output_comes_back_and_an_edited_one_is_never_replaced(project):
    latest = project / "results" / "latest"
    (latest / "report.html").unlink()
    with edited(latest / "states.csv", "my corrections"):
        result = configured(project)
        assert result.returncode
        assert "states.csv was edited" in result.stderr
        assert (latest / "states.csv").read_bytes().endswith(b"my corrections")
    assert rules_run(configured(project)) == set()
    assert (latest / "report.html").exists()


@pytest.mark.parametrize(
    ("settings", "env", "message"),
    [
        ({"infer": {"solvr": "highs"}}, {}, "unknown setting 'infer.solvr'"),
        ({"input": ["missing.csv"]}, {}, "no such file or folder"),
        ({"input": ["bad.csv"]}, {}, "unknown plutchik label 'glee'"),
        ({"shards": 3}, {"JAVA_HOME": "/nowhere"}, "no Java found"),
    ],
)
def test_a_mistake_gets_one_line_before_any_job_starts(project, settings, env, message):
    shutil.copy(project / "few.csv", project / "bad.csv")
    with edited(project / "bad.csv", "new,1,Al ran.,Al,True,,,glee\n"):
        result = configured(project, env=env, **settings)
    assert result.returncode
    assert message in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert "localrule" not in result.stderr


def test_a_corpus_with_no_path_is_downloaded_into_the_cache(project, tmp_path):
    archive(tmp_path / "data.zip")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def ingest(name):
            corpora = {"storycommonsense": {"url": f"http://127.0.0.1:{server.server_port}/{name}"}}
            env = {"STORYMIND_CACHE": str(tmp_path / "cache")}
            return configured(
                project, "--until", "ingest", input=["corpus:storycommonsense"], corpora=corpora, env=env
            )

        found, missing = ingest("data.zip"), ingest("gone.zip")
        server.shutdown()
    assert rules_run(found) == {"download_storycommonsense", "ingest"}
    assert [path.name for path in (tmp_path / "cache").rglob("*.zip")] == ["data.zip"]
    ingested = [
        list(pd.read_parquet(path).story_id) for path in project.glob("results/ingest/*/0000/stories.parquet")
    ]
    assert ["test", "dev", "train"] in ingested
    assert missing.returncode
    assert "storymind: cannot download" in missing.stderr
