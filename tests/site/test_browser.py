import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from lnnkb.inspection import layer_named, spellings

playwright = pytest.importorskip("playwright.sync_api", reason="run `make site-test`")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
expect = playwright.expect
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 90_000  # the search index is built in the browser


@pytest.fixture(scope="module")
def origin(built):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=built.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{built.name}/"  # under a sub-path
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
    page.keyboard.press("End")  # the theme searches when a key comes up, and Chinese text is typed without one
    expect(page.locator(".md-search-result__meta")).to_contain_text(re.compile(r"\d.* matching"), timeout=PATIENCE_MS)
    return page.locator(".md-search-result__item")


def test_a_search_for_lingers_name_leads_to_the_operator(page):
    page.goto("")
    first = search(page, "QConv2d").first
    expect(first.locator("h1")).to_have_text("Conv2dInt")
    first.locator("a").first.click()
    expect(page.locator("article.md-content__inner h1")).to_contain_text("Conv2dInt")


def test_a_chinese_word_finds_the_chinese_pages(page):
    page.goto("")
    search(page, "证据").first.locator("a").first.click()
    assert "/zh/" in page.url


def first_hits(page, texts):
    """The address of the first result for each text, as the search box shows them."""
    page.goto("")
    script = """texts => texts.map(text => {
        const input = document.querySelector(".md-search__input");
        input.value = text;
        input.dispatchEvent(new Event("input"));
        return [...document.querySelectorAll(".exact .md-search-result__link")].map(link => link.href);
    })"""
    return dict(zip(texts, page.evaluate(script, texts), strict=True))


def test_every_pytorch_name_leads_first_to_its_own_page(page, origin, extended):
    wanted = {name: f"{origin}layers/{spelling.layer.names[0]}/" for name, spelling in spellings(extended).items()}
    wanted |= dict.fromkeys(("torch.nn.functional.conv2d", "nn.Conv2d(3,16,3)", "conv2d"), "")
    for name in [name for name, address in wanted.items() if not address]:
        wanted[name] = f"{origin}layers/{layer_named(extended, name.partition('(')[0]).layer.names[0]}/"
    assert {name: hits[0] for name, hits in first_hits(page, list(wanted)).items()} == wanted
    page.goto("")
    search(page, "nn.GELU")
    page.keyboard.press("Enter")
    page.wait_for_url("**/layers/nn.GELU/")


def test_every_recorded_message_leads_to_its_cause(page, origin, extended):
    signatures = [signature for record in extended.diagnostics for signature in record.signatures]
    hits = first_hits(page, [signature.example for signature in signatures] + ["set_input"])
    lost = [it.id for it in signatures if f"{origin}troubleshooting/errors/#{it.id}" not in hits[it.example]]
    assert lost == [] and "troubleshooting/" in hits["set_input"][0]


def test_filtering_the_matrix_and_following_a_cell_to_its_evidence(page):
    page.goto("matrix/")
    rows = page.locator(".matrix tbody tr:visible")
    assert rows.count() > 200
    page.get_by_label("Any name").fill("nn.Conv2d(3,16,3)")
    expect(rows.locator("td:first-child a")).to_have_text(["nn.Conv2d"])
    page.get_by_label("Any name").fill("QConv2d")
    page.locator("select[name=platform]").select_option("arcs")
    page.locator("select[name=kind]").select_option("fusion-only")
    expect(page.locator(".matrix-filter output")).to_contain_text("Nothing matches")
    page.locator("select[name=kind]").select_option("decomposition")
    page.locator("select[name=release]").select_option("3.0.4")
    page.reload()  # the address keeps the choice
    expect(rows).to_have_count(1)
    expect(page.locator(".matrix th:visible")).to_contain_text(["Operator", "arcs"])
    rows.locator("[data-kinds]:visible").click()
    page.wait_for_url("**/operators/Conv2dInt/?release=3.0.4#direct")
    expect(page.locator("#direct")).to_be_in_viewport()
    expect(page.locator("#direct ~ .evidence").first).to_contain_text("lnnkb verify Conv2dInt/direct --check")


def test_the_chosen_release_decides_what_a_page_says(page):
    page.goto("matrix/?name=nn.GELU&platform=venusa")
    cell = page.locator(".matrix tbody tr:visible .fate:visible")
    expect(cell).to_contain_text("yes")
    page.locator("select[name=release]").select_option("3.0.4")
    expect(cell).not_to_contain_text("yes")
    page.goto("layers/nn.GELU/")
    expect(page.locator(".chosen-release")).to_have_text("3.0.4")


def answered(form):
    expect(form).to_have_attribute("data-exit", re.compile(r"\d"), timeout=PATIENCE_MS)
    return int(form.get_attribute("data-exit")), form.locator(".report").text_content()


def test_the_browser_gives_the_command_lines_report(page, run, data, extended, monkeypatch, tmp_path):
    def on_command_line(*arguments):
        result = run(*arguments, "--toolchain", "3.0.10", "--matrix", extended.roots[-1])
        # The site has the overlay compiled in, and so does not speak of it.
        output = re.sub(r"(?m)^  note:? +The records in[^\n]*\n(?: {4,}[^\n]*\n)*", "", result.output)
        return result.exit_code, output.replace(f" --matrix {extended.roots[-1]}", "").split()

    def in_browser(form):
        status, output = answered(form)
        return status, output.split()

    monkeypatch.chdir(data)
    page.goto("check/")
    form, models = page.locator("[data-command=check]"), sorted(data.glob("*.arcs.onnx"))[:9]
    for model in (*models, data / "dscnn_k3.venus.onnx"):
        form.locator("[name=model]").set_input_files(model)
        expect(form.locator(".status")).to_contain_text(f"lnnkb check {model.name}", timeout=PATIENCE_MS)
        assert in_browser(form) == on_command_line("check", model.name)
    (junk := tmp_path / "<b>.onnx").write_bytes(b"PK\x03\x04")
    form.locator("[name=model]").set_input_files(junk)
    expect(form.locator(".report")).to_contain_text("<b>.onnx: error: not an ONNX model")

    form = page.locator("[data-command=query]")
    form.locator("[name=call]").fill(call := "nn.Conv2d(16, 32, 1, stride=2)")
    form.locator("[name=platform]").select_option("arcs")
    form.get_by_role("button").click()
    assert in_browser(form) == on_command_line("query", call, "--input", "1,16,32,32", "-p", "arcs")

    form = page.locator("[data-command=triage]")
    form.locator("[name=log]").fill((data / "logs/tpacker-clip.log").read_text("utf-8"))
    form.get_by_role("button").click()
    status, output = answered(form)
    assert status == 1 and "Clip" in output


def test_hostile_text_does_not_run_in_a_page_or_a_search_result(page, hostile):
    page.goto("confusables/hostile/")
    expect(page.locator("article.md-content__inner h1")).to_contain_text(hostile)
    search(page, "injected")
    assert page.evaluate("window.injected") is None
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize(
    "address",
    ["matrix/", "layers/nn.Conv2d/", "check/", "operators/Conv2dInt/", "guide/run/", "troubleshooting/refusals/"],
)
def test_a_phone_does_not_scroll_sideways(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
