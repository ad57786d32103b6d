import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="run `make site-test`")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
expect = playwright.expect
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 90_000  # the search index is built in the browser


@pytest.fixture(scope="module")
def origin(built):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=built)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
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


def search(page, words):
    page.locator(".md-search__input").click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching", timeout=PATIENCE_MS)
    page.keyboard.type(words)
    results = page.locator(".md-search-result__item")
    expect(results.first).to_contain_text(words, timeout=PATIENCE_MS)
    return results


def test_a_search_for_lingers_name_leads_to_the_operator(page):
    page.goto("")
    first = search(page, "QConv2d").first
    expect(first.locator("h1")).to_have_text("Conv2dInt")
    first.locator("a").first.click()
    expect(page.locator("article.md-content__inner h1")).to_contain_text("Conv2dInt")


def test_filtering_the_matrix_and_following_a_cell_to_its_evidence(page):
    page.goto("matrix/")
    rows = page.locator(".matrix tbody tr:visible")
    assert rows.count() > 100
    page.get_by_label("Any name").fill("QConv2d")
    page.locator("select[name=platform]").select_option("arcs")
    page.locator("select[name=kind]").select_option("fusion-only")
    expect(rows).to_have_count(0)
    expect(page.locator(".matrix-filter output")).to_contain_text("No operator matches")
    page.locator("select[name=kind]").select_option("decomposition")
    page.reload()  # the address keeps the choice
    expect(rows).to_have_count(1)
    expect(page.locator(".matrix th:visible")).to_have_text(["Operator", "arcs"])
    cell = rows.locator("[data-kinds]:visible")
    expect(cell).to_contain_text("end-to-end")
    cell.click()
    page.wait_for_url("**/operators/Conv2dInt/#direct")
    evidence = page.locator("#direct ~ .evidence").first
    expect(evidence).to_be_in_viewport()
    expect(evidence).to_contain_text("matched")
    expect(evidence).to_contain_text("lnnkb verify Conv2dInt/direct --check")


def test_hostile_text_does_not_run_in_a_page_or_a_search_result(page, hostile):
    page.goto("confusables/hostile/")
    expect(page.locator("article.md-content__inner h1")).to_contain_text(hostile)
    search(page, "injected")
    assert page.evaluate("window.injected") is None
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize("address", ["matrix/", "operators/Conv2dInt/", "guide/run/", "troubleshooting/refusals/"])
def test_a_phone_does_not_scroll_sideways(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
