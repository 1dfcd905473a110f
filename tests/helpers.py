import csv
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import yaml

from storymind.annotate.run import annotate
from storymind.characters.aliases import Corrections
from storymind.characters.people import load_people
from storymind.characters.read import read as read_characters
from storymind.characters.run import find_cast
from storymind.config import load_config
from storymind.core.cache import StoryCache
from storymind.core.files import ROOT, locate, read_yaml
from storymind.core.labels import load_label_sets
from storymind.core.records import Story
from storymind.graph.relations import Connectives, Relations
from storymind.graph.run import build_graphs
from storymind.ingest.layout.run import lay_out
from storymind.ingest.sources import find_sources
from storymind.ingest.stories import Reader
from storymind.nn.runtime import Runtime
from storymind.nn.stored import SHIPPED

INPUTS = Path(__file__).parent / "inputs"
STORYMIND = [sys.executable, "-c", "from storymind.cli import app; app()"]
SMALL_ENCODER = {"name": "sentence-transformers/all-MiniLM-L6-v2", "adapter_layers": 2}
SAMPLE = ROOT / "resources" / "sample" / "stories.csv"
LABELS = load_label_sets("resources/labels.yaml")
PEOPLE = load_people("resources/people.yaml")
RUNTIME = Runtime.choose("cpu", "auto")
RELATIONS = Relations.of(read_yaml(locate("resources/connectives.yaml"), Connectives))


def read(*paths, **ingest):
    config = load_config({"ingest": ingest})
    return list(Reader(config.ingest, LABELS).read(find_sources(map(str, paths), {})))


def laid_out(story):
    return lay_out(Story("story", story) if isinstance(story, str) else story)


def annotated(story, **settings):
    story = laid_out(story)
    return next(annotate([story], load_config({"annotate": settings}).annotate, StoryCache(), threads=1))


def cast_of(story, aliases=None):
    [reading] = read_characters([laid_out(story)], SHIPPED / "characters", RUNTIME, StoryCache())
    return find_cast(laid_out(story), annotated(story), reading, PEOPLE, aliases or Corrections())


def graph_of(story, relations=RELATIONS):
    return next(build_graphs([cast_of(story)], [annotated(story)], relations))


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_yaml(path, settings):
    path.write_text(yaml.safe_dump(settings, sort_keys=False))
    return path


def small_sample(path, stories=8):
    table = pd.read_csv(SAMPLE, keep_default_na=False)
    table[table.story_id.isin(table.story_id.unique()[:stories])].to_csv(path, index=False)
    return path


def run(*command, cwd=None, env=None):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=900,
    )


def storymind(*arguments, **options):
    return run(*STORYMIND, *arguments, **options)


def one_line(result):
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def snakemake(folder, *arguments, **options):
    return run(sys.executable, "-m", "snakemake", "--cores", "2", *arguments, cwd=folder, **options)


def rules_run(result):
    """The rules in Snakemake's table of jobs, less the two that only copy and collect."""
    assert result.returncode == 0, result.stdout + result.stderr
    return set(re.findall(r"^(\w+) +\d+$", result.stdout + result.stderr, re.MULTILINE)) - {
        "all",
        "total",
        "publish",
    }


def copy_of_project(folder):
    for name in ("workflow", "resources", "envs", "profiles"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "config.yaml", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def started(command, ready, stderr=subprocess.DEVNULL, **options):
    process = subprocess.Popen(
        list(map(str, command)),
        start_new_session=True,
        stdout=subprocess.DEVNULL,
        stderr=stderr,
        **options,
    )
    while not ready():
        assert process.poll() is None
        time.sleep(0.02)
    return process


def holding(pattern, folder):
    """The files in which some words can be read."""

    def content(path):
        return pd.read_parquet(path).to_csv().encode() if path.suffix == ".parquet" else path.read_bytes()

    files = filter(Path.is_file, folder.rglob("*"))
    return [path for path in files if re.search(pattern.encode(), content(path), re.IGNORECASE)]
