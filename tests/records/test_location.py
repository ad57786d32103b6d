"""No file of an overlay is skipped in silence."""

import pytest

from lnnkb.errors import UsageError
from lnnkb.records.location import matrix_files

RECORD = "format_version: 3\noperator: Relu\n"


@pytest.fixture
def overlay(tmp_path):
    (tmp_path / "ours/runtime").mkdir(parents=True)
    (tmp_path / "ours/runtime/a.yaml").write_text(RECORD)
    return tmp_path / "ours"


@pytest.mark.parametrize("name", ["b.yaml.txt", "b.YML.TXT", "b.yaml ", "b.ymal", "b", "b.txt", "a.yml", "a.YAML"])
def test_a_misnamed_or_repeated_record_is_named(overlay, name):
    (overlay / "runtime" / name).write_text(RECORD)
    with pytest.raises(UsageError, match=f"runtime/{name}"):
        matrix_files([overlay])


@pytest.mark.parametrize("name", ["a.yaml~", "a.yaml.orig", "a.yaml.bak", ".DS_Store", "._a.yaml", "README.md"])
def test_backups_and_notes_are_no_records(overlay, name):
    (overlay / "runtime" / name).write_text(RECORD)
    assert list(matrix_files([overlay])) == ["runtime/a.yaml"]


def test_a_linked_folder_is_read(overlay, tmp_path):
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked/runtime").symlink_to(overlay / "runtime")
    assert list(matrix_files([tmp_path / "linked"])) == ["runtime/a.yaml"]


@pytest.mark.parametrize(("target", "cause"), [("..", "a folder that holds it"), ("gone", "link to nothing")])
def test_a_link_that_leads_nowhere_is_named(overlay, target, cause):
    (overlay / "runtime/more").symlink_to(target)
    with pytest.raises(UsageError, match=cause):
        matrix_files([overlay])
