import shutil
import subprocess
import textwrap

import pytest
from ruamel.yaml import YAML


@pytest.fixture(scope="session")
def write():
    """Write records, given by their paths within the matrix, into a folder."""

    def write(folder, records):
        for file, text in records.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text("format_version: 1\n" + textwrap.dedent(text).lstrip("\n"))
        return folder

    return write


@pytest.fixture(scope="session")
def edit():
    """Change the data of a record. It is written back in another layout, which must not matter."""

    def edit(path, change):
        yaml = YAML(typ="safe", pure=True)
        yaml.sort_base_mapping_type_on_output = False
        data = yaml.load(path)
        change(data)
        yaml.dump(data, path)

    return edit


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Git, in a new repository that is the working directory."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-such-file"))
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)

    def git(*arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)

    git("init", "--initial-branch", "main")
    return git
