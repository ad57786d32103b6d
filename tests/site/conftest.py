"""One site is built for all tests, from the bundled matrix under an overlay with a new platform and hostile text."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from generators.build import CHECKOUT, generate
from lnnkb import Matrix

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 180_000  # the browser builds the search index, and runs Python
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
    generate(extended, folder / "build", ["3.0.7", "3.0.10"])
    (folder / "mkdocs.yml").write_bytes((CHECKOUT / "mkdocs.yml").read_bytes())
    shutil.copytree(CHECKOUT / "generators/theme", folder / "generators/theme")
    return folder


@pytest.fixture(scope="session")
def built(request):
    pytest.importorskip("material", reason="the site's tools are not installed; run `make site-test`")
    folder = request.getfixturevalue("sources")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, env={**os.environ, "SITE_URL": ""})
    assert done.returncode == 0, done.stderr
    return folder / "site"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def origin(built):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=built.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{built.name}/"  # under a sub-path
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="run `make site-test`")
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    playwright.expect.set_options(timeout=PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, origin):
    """Fails its test on a script error, and on a request to another host, which it does not let out."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=origin, viewport={"width": 1300, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda url: not url.startswith(origin), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
    assert faults == []
