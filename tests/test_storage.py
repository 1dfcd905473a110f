import numpy as np
import pytest

from storymind import StorymindError, storage
from storymind.cache import StoryCache
from storymind.records import Embedding, Labelling, State


def test_records_come_back_whole_across_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "ROWS_PER_GROUP", 2)
    records = [Labelling(str(n), n % 2 == 0, [State(["a"], [])] * (n % 3)) for n in (0, 3, 1, 2, 5, 6, 9)]
    storage.write_records(tmp_path / "out", Labelling, records, {})
    assert list(storage.read_records([tmp_path / "out"], Labelling)) == records


def test_matrices_come_back_exactly(tmp_path):
    matrices = [np.random.default_rng(0).random((rows, 3), dtype=np.float32) for rows in (2, 0, 1)]
    storage.write_records(tmp_path / "out", Embedding, [Embedding("s", m, m[:1]) for m in matrices], {})
    stored = [record.vectors.tolist() for record in storage.read_records([tmp_path / "out"], Embedding)]
    assert stored == [matrix.tolist() for matrix in matrices]


def test_a_failed_write_leaves_nothing(tmp_path):
    def failing():
        yield Labelling("a")
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        storage.write_records(tmp_path / "out", Labelling, failing(), {})
    assert list(tmp_path.iterdir()) == []


def test_a_newer_format_is_refused(tmp_path):
    storage.write_records(tmp_path / "out", Labelling, [Labelling("a")], {"format_version": 99})
    with pytest.raises(StorymindError, match="newer format"):
        list(storage.read_records([tmp_path / "out"], Labelling))


def test_the_cache_goes_by_content_and_names_a_damaged_file(tmp_path):
    cache = StoryCache(tmp_path)
    cache.get(Labelling, "first", "same text", lambda: Labelling("first", optimal=False))
    assert cache.get(Labelling, "second", "same text", pytest.fail) == Labelling("second", optimal=False)
    assert cache.get(Labelling, "first", "other text", lambda: Labelling("first")).optimal
    for file in tmp_path.rglob("*.parquet"):
        file.write_bytes(file.read_bytes()[:50])
    with pytest.raises(StorymindError, match="damaged"):
        cache.get(Labelling, "first", "same text", pytest.fail)
