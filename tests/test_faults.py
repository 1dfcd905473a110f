"""Runs that are changed, killed, cleaned or starved."""

import json
import os
import re
import signal
import subprocess
import sys

import pandas as pd
import psutil
import pytest
import torch
import transformers

from helpers import (
    SAMPLE,
    SMALL_ENCODER,
    STORYMIND,
    holding,
    one_line,
    read,
    run,
    small_sample,
    started,
    storymind,
    write_yaml,
)
from storymind import StorymindError
from storymind.annotate import install, java
from storymind.core.errors import known_cause
from storymind.core.files import ROOT
from storymind.nn.backbone import load_pretrained
from storymind.nn.runtime import Runtime, best_precision

TABLES = ("stories", "sentences", "characters", "mentions", "states", "desires", "narrators", "skipped")


def tables(out):
    return [(out / f"{table}.csv").read_bytes() for table in TABLES]


def cached(out, stage="*"):
    return {path: path.stat().st_mtime_ns for path in out.glob(f"results/cache/{stage}/*/*/*.arrow")}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf")
    for story in read(SAMPLE):
        (folder / f"{story.story_id}.txt").write_text(story.text)
    return folder


@pytest.fixture(scope="module")
def whole(shelf, tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    assert storymind("analyze", shelf, "--out", out).returncode == 0
    return out


def test_a_run_killed_again_and_again_ends_with_the_same_tables(shelf, whole, tmp_path):
    command, kept = [*STORYMIND, "analyze", shelf, "--out", tmp_path], {}
    for stage, kill in (("annotate", os.killpg), ("embed", os.kill)):
        process = started(command, lambda stage=stage: len(cached(tmp_path, stage)) > 2)
        kill(process.pid, signal.SIGKILL)
        process.wait()
        kept |= cached(tmp_path)
        assert not (tmp_path / "states.csv").exists()
    assert run(*command).returncode == 0
    assert tables(tmp_path) == tables(whole)
    assert kept.items() <= cached(tmp_path).items()


def test_snakemake_refuses_a_second_run_and_after_a_kill_training_resumes(tmp_path):
    settings = {
        "input": [small_sample(tmp_path / "few.csv").name],
        "encoder": SMALL_ENCODER,
        "tune": {"epochs": 30, "patience": 30, "checkpoint_seconds": 0},
    }
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        ROOT / "Snakefile",
        "-c2",
        "--no-hooks",
        "--until",
        "tune",
    ]
    command += ["--configfile", write_yaml(tmp_path / "mine.yaml", settings)]
    process = started(command, lambda: list(tmp_path.glob("results/tune/*/checkpoint-*")), cwd=tmp_path)
    os.killpg(process.pid, signal.SIGSTOP)
    assert "another run is using" in run(*command, cwd=tmp_path).stderr
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    result = run(*command, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "resumes" in result.stdout
    [manifest] = tmp_path.glob("results/tune/*/model/model.json")
    assert len(json.loads(manifest.read_text())["training"]["tune"]["validation"]) == 31


def test_one_story_more_redoes_no_other_and_a_withdrawn_one_leaves_no_trace(shelf, whole):
    before, work = pd.read_csv(whole / "states.csv"), cached(whole)
    (shelf / "quentina.txt").write_text("Quentina was glad.")
    assert storymind("analyze", shelf, "--out", whole).returncode == 0
    after = pd.read_csv(whole / "states.csv")
    pd.testing.assert_frame_equal(after[after.story_id != "quentina"].reset_index(drop=True), before)
    assert len(cached(whole).items() - work.items()) == 3  # annotate, read and embed

    (shelf / "quentina.txt").unlink()
    assert storymind("analyze", shelf, "--out", whole).returncode == 0
    assert (holding("quentina", whole), cached(whole)) == ([], work)


def test_clean_removes_only_what_is_ours_and_old(shelf, whole, tmp_path):
    [old], work = whole.glob("results/infer/*"), cached(whole)
    command = ["analyze", shelf, "--out", whole, "--config", tmp_path / "c.yaml"]
    write_yaml(tmp_path / "c.yaml", {"infer": {"threshold": 0.6}})
    assert storymind(*command).returncode == 0
    (old / "0000" / "notes.txt").write_text("mine")
    (old / "0000" / "states.parquet").write_text("edited")
    assert str(old) in storymind("clean", whole, "--dry-run").stdout
    assert (old / "0000" / "stories.parquet").exists()
    assert storymind("clean", whole).returncode == 0
    assert sorted(path.name for path in old.rglob("*") if path.is_file()) == ["notes.txt", "states.parquet"]
    assert (len(list(whole.glob("results/report/*"))), cached(whole)) == (1, work)
    assert storymind(*command).returncode == 0
    assert "Nothing to be done" in (whole / "results" / "snakemake.log").read_text()[-500:]


def limited(option, *arguments):
    return run("bash", "-c", f'ulimit {option}; exec "$@"', "bash", *STORYMIND, *arguments)


def test_a_disk_that_takes_no_more_is_named_and_gives_no_tables(tmp_path):
    (tmp_path / "long.txt").write_text("Tom ran to the old mill with Sue. " * 300)
    assert "disk is full" in one_line(
        limited("-f 100", "analyze", tmp_path / "long.txt", "--out", tmp_path / "out")
    )
    assert not (tmp_path / "out" / "states.csv").exists()
    with pytest.raises(OSError, match="No space") as full, open("/dev/full", "w") as file:  # noqa: PTH123
        file.write("x")
    assert "disk is full" in known_cause(full.value)


def test_a_jvm_out_of_memory_is_named(shelf, tmp_path):
    config = write_yaml(tmp_path / "c.yaml", {"annotate": {"java_heap_mb": 64}})
    assert "raise annotate.java_heap_mb" in one_line(
        storymind("analyze", shelf, "--out", tmp_path, "--config", config)
    )


def test_a_story_past_the_limit_is_refused_under_a_memory_cap(tmp_path):
    (tmp_path / "a.txt").write_text("Tom ran home. " * 1_500_000)
    assert "over the limit" in one_line(
        limited("-d 2000000", "analyze", tmp_path / "a.txt", "--out", tmp_path / "out")
    )


def test_a_damaged_download_is_named(tmp_path, monkeypatch):
    jars = install.corenlp_jars()
    (folder := tmp_path / jars[0].parent.name).mkdir()
    for jar in jars:
        with jar.open("rb") as file:
            (folder / jar.name).write_bytes(file.read(1000))
    monkeypatch.setenv("STORYMIND_CACHE", str(tmp_path))
    with pytest.raises(StorymindError, match=re.escape(".jar is damaged")):
        install.corenlp_jars()


def test_with_no_java_one_is_fetched_and_runs_corenlp(tmp_path):
    env = {
        "PATH": "",
        "JAVA_HOME": "",
        "STORYMIND_CACHE": str(tmp_path),
        "CORENLP_HOME": str(install.corenlp_jars()[0].parent),
    }
    script = "import helpers; print([token.lemma for token in helpers.annotated('Tom ran.').tokens])"
    result = run(sys.executable, "-c", script, env=env, cwd=ROOT / "tests")
    assert result.stdout.splitlines()[-1:] == ["['Tom', 'run', '.']"], result.stderr
    assert (tmp_path / f"java-{java.FETCHED}").is_dir()


def test_a_jar_that_is_not_the_published_one_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYMIND_CACHE", str(tmp_path))
    monkeypatch.setattr(install, "JARS", {(*install.PROTOBUF, ""): "0" * 64})
    with pytest.raises(StorymindError, match="not the published file"):
        install.corenlp_jars()
    assert not list(tmp_path.rglob("*.jar"))


def test_a_gpu_that_pytorch_cannot_use_is_passed_over(monkeypatch):
    def no_kernel(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    best_precision.cache_clear()
    assert Runtime.choose("auto", "auto").device.type == "cpu"
    with pytest.raises(StorymindError, match="no kernel image"):
        _ = Runtime.choose("cuda", "auto").device
    best_precision.cache_clear()


def test_an_encoder_without_safetensors_asks_for_no_conversion(tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", pytest.fail)
    monkeypatch.setattr("transformers.modeling_utils.cached_file", lambda *_, **__: None)
    monkeypatch.setattr("transformers.modeling_utils.has_file", lambda *_, **__: False)
    config = transformers.BertConfig()
    with pytest.raises(StorymindError, match="cannot load the encoder"):
        load_pretrained(
            transformers.AutoModel, SMALL_ENCODER["name"], None, config=config, use_safetensors=True
        )


def test_a_step_that_is_killed_is_named(shelf, tmp_path):
    command = [*STORYMIND, "analyze", shelf, "--out", tmp_path]
    process = started(
        command, lambda: list(tmp_path.glob("results/failures/*annotate*")), stderr=subprocess.PIPE
    )
    for job in psutil.Process(process.pid).children(recursive=True):
        if job.cmdline()[-1].endswith("annotate.py"):
            job.kill()
    assert b"the step 'annotate' was killed" in process.communicate()[1]
