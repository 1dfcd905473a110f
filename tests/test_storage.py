import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from helpers import run
from storymind import StorymindError
from storymind.core import storage
from storymind.core.cache import StoryCache
from storymind.core.files import digest
from storymind.core.records import Embedding, Labelling, State


def test_records_come_back_whole_across_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "ROWS_PER_GROUP", 2)
    records = [Labelling(str(n), n % 2 == 0, [State(["a"], [])] * (n % 3)) for n in (0, 3, 1, 2, 5, 6, 9)]
    storage.write_records(tmp_path / "out", Labelling, records)
    assert list(storage.read_records([tmp_path / "out"], Labelling)) == records


def test_matrices_come_back_exactly(tmp_path):
    matrices = [np.random.default_rng(0).random((rows, 3), dtype=np.float32) for rows in (2, 0, 1)]
    storage.write_records(tmp_path / "out", Embedding, [Embedding("s", m, m[:1]) for m in matrices])
    stored = [record.vectors.tolist() for record in storage.read_records([tmp_path / "out"], Embedding)]
    assert stored == [matrix.tolist() for matrix in matrices]


def test_a_failed_write_leaves_nothing(tmp_path):
    def failing():
        yield Labelling("a")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        storage.write_records(tmp_path / "out", Labelling, failing())
    assert list(tmp_path.iterdir()) == []


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "TABLE_FORMAT", 99)
    storage.write_records(tmp_path / "out", Labelling, [Labelling("a")])
    monkeypatch.undo()
    with pytest.raises(StorymindError, match="newer format"):
        list(storage.read_records([tmp_path / "out"], Labelling))


def test_the_cache_goes_by_content_and_names_a_damaged_file(tmp_path, capsys):
    cache = StoryCache(tmp_path)
    cache.get(Labelling, "first", "same text", lambda: Labelling("first", optimal=False))
    assert cache.get(Labelling, "second", "same text", pytest.fail) == Labelling("second", optimal=False)
    assert cache.get(Labelling, "first", "other text", lambda: Labelling("first")).optimal
    for damage in (
        lambda stored: stored[:50],
        lambda stored: stored.replace(b"first", b"worst"),
        lambda _: b"",
    ):
        for file in tmp_path.rglob("*.arrow"):
            file.write_bytes(damage(file.read_bytes()))
        assert cache.get(Labelling, "first", "same text", lambda: Labelling("first")).optimal
        assert ".arrow is damaged" in capsys.readouterr().out
    assert cache.get(Labelling, "first", "same text", pytest.fail).optimal


def test_processes_share_a_cache_without_locks(tmp_path):
    script = (
        "import sys, pathlib\n"
        "from storymind.core.cache import StoryCache\n"
        "from storymind.core.records import *\n"
        "for n in range(1500):\n"
        "    made = Labelling('', states=[State([str(n)] * 200, [])])\n"
        "    assert StoryCache(pathlib.Path(sys.argv[1])).get(Labelling, '', n, lambda: made) == made"
    )
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: run(sys.executable, "-c", script, tmp_path), range(3)))
    assert [(result.returncode, result.stdout) for result in results] == [(0, "")] * 3
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == 1500


def test_a_damaged_table_is_named(tmp_path):
    storage.write_records(tmp_path / "out", Labelling, [Labelling("a")])
    (tmp_path / "out" / "states.parquet").write_bytes(b"PAR1")
    with pytest.raises(StorymindError, match="out is damaged"):
        list(storage.read_records([tmp_path / "out"], Labelling))


def test_a_digest_reads_all_of_a_large_array_and_refuses_what_it_cannot_read():
    changed = np.zeros(5000)
    changed[2500] = 1
    assert digest(Embedding("s", changed, ())) != digest(Embedding("s", np.zeros(5000), ()))
    with pytest.raises(TypeError):
        digest(object())
