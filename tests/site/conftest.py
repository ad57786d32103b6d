"""One site is built for all tests, from the bundled matrix under an overlay with a new platform and hostile text."""

import json
import os
import subprocess
import sys

import pytest

from generators.build import CHECKOUT, generate
from lnnkb import Matrix

HOSTILE = (
    '</title><script>window.injected = 1</script> a | b {{ site_name }} <img src=x onerror="window.injected = 1"> '
    "[link](javascript:1) *stars* _bars_ &amp; {: .red } C:\\new"
)


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="session")
def extended(tmp_path_factory, private_cache):
    folder = tmp_path_factory.mktemp("overlay")
    claim = {"id": "direct", "path": "end-to-end", "says": HOSTILE}
    condition = {"id": "odd", "holds": "x.rank != 5", "violation": "unknown", "says": HOSTILE, "advice": HOSTILE}
    records = {
        "platforms/pluto": {
            "platform": "pluto",
            "summary": HOSTILE,
            "spelling": "Pluto",
            "like": "arcs",
            "share_mem_bytes": 1234560,
            "psram_bytes": 8388608,
            "limits": {"band_bytes": {"value": 54321, "means": HOSTILE}},
        },
        "operators/Hostile": {
            "operator": "Hostile",
            "summary": HOSTILE,
            "names": [HOSTILE],
            "claims": [claim],
            "conditions": [{**condition, "where": HOSTILE}],
        },
        "confusables/hostile": {
            "confusable": "hostile",
            "title": HOSTILE,
            "summary": HOSTILE,
            "members": [{"name": "Hostile", "computes": HOSTILE}],
            "recipes": [{"id": "hostile", "operator": "Relu", "title": HOSTILE, "torch": f"```\n{HOSTILE}"}],
        },
    }
    for name, record in records.items():
        path = folder / f"{name}.yaml"
        path.parent.mkdir()
        path.write_text(json.dumps({"format_version": 1, **record}))
    return Matrix(folder)


@pytest.fixture(scope="session")
def sources(extended, tmp_path_factory):
    """A folder like a checkout after `python -m generators`."""
    folder = tmp_path_factory.mktemp("checkout")
    generate(extended, folder / "build", ["3.0.4", "3.0.10"])
    (folder / "mkdocs.yml").write_bytes((CHECKOUT / "mkdocs.yml").read_bytes())
    return folder


@pytest.fixture(scope="session")
def built(request):
    pytest.importorskip("material", reason="the site's tools are not installed; run `make site-test`")
    folder = request.getfixturevalue("sources")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env={**os.environ, "SITE_URL": ""})
    assert done.returncode == 0, done.stderr
    return folder / "site"
