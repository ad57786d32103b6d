import os
import pickle

import pytest

from lnnkb.records import cache, packing


@pytest.fixture
def records(tmp_path, monkeypatch):
    """One bundled record, whose compiled form is its text; and how often it was compiled and hashed."""
    (root := tmp_path / "matrix").mkdir()
    (root / "toolchains.yaml").write_text("max: 5")
    counts, content_key = {"compiled": 0, "hashed": 0}, cache._content_key

    def compile_(files):
        counts["compiled"] += 1
        return {name: path.read_bytes() for name, path in files.items()}

    def hash_(files):
        counts["hashed"] += 1
        return content_key(files)

    monkeypatch.setenv("LNNKB_CACHE_DIR", str(tmp_path / "cache"))
    changes = {"matrix_roots": lambda _: [root], "_compile": compile_, "_content_key": hash_, "_SETTLING_NS": 0}
    for name, value in {**changes, "SHIPPED": tmp_path / "shipped", "_COMPILER": ()}.items():
        monkeypatch.setattr(cache, name, value)
    return root, counts


def edit_later(path, text):
    path.write_text(text)
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**10))


def test_an_installed_copy_neither_hashes_nor_writes(records, tmp_path):
    root, counts = records
    cache.SHIPPED.write_bytes(cache.shipped_form())
    assert cache.compiled_parts([root]) == {"toolchains.yaml": b"max: 5"}
    assert counts == {"compiled": 1, "hashed": 1} and not (tmp_path / "cache").exists()


def test_an_installed_record_that_is_touched_or_edited(records):
    root, counts = records
    cache.SHIPPED.write_bytes(cache.shipped_form())
    edit_later(root / "toolchains.yaml", "max: 5")
    assert cache.compiled_parts([root]) == {"toolchains.yaml": b"max: 5"} and counts["compiled"] == 1
    edit_later(root / "toolchains.yaml", "max: 7")
    assert cache.compiled_parts([root]) == {"toolchains.yaml": b"max: 7"}


def test_a_checkout_is_hashed_again_only_after_a_change(records):
    root, counts = records
    assert cache.compiled_parts([root]) == cache.compiled_parts([root]) and counts == {"compiled": 1, "hashed": 1}
    edit_later(root / "toolchains.yaml", "max: 7")
    assert cache.compiled_parts([root]) == {"toolchains.yaml": b"max: 7"}


def test_a_damaged_shipped_file_only_costs_time(records):
    root, _ = records
    cache.SHIPPED.write_bytes(cache.shipped_form().replace(b"max: 5", b"max: 6"))
    assert cache.compiled_parts([root]) == {"toolchains.yaml": b"max: 5"}


def test_only_records_are_unpacked():
    with pytest.raises(pickle.UnpicklingError):
        packing.unpack(pickle.dumps(os.getcwd))
