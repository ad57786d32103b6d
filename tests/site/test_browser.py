import re
import zipfile
from pathlib import Path

import pytest

from lnnkb.inspection import Adviser, Settings, answer_words, layer_named, spellings
from lnnkb.triage.logs import Log, decode_log
from lnnkb.triage.reading import LogReader

expect = pytest.importorskip("playwright.sync_api", reason="run `make site-test`").expect
PHONE = {"width": 390, "height": 800}


def search(page, words):
    page.locator(".md-search__input").click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching")
    page.keyboard.type(words)
    page.keyboard.press("End")  # the theme searches when a key comes up, and Chinese text is typed without one
    expect(page.locator(".md-search-result__meta")).to_contain_text(re.compile(r"\d.* matching"))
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


def test_every_pytorch_name_leads_first_to_a_page_that_names_it(page, origin, built, extended):
    hits = first_hits(page, [*spellings(extended), "torch.nn.functional.conv2d", "nn.Conv2d(3,16,3)", "conv2d"])
    for written, (address, *_) in hits.items():
        html = (built / address.removeprefix(origin) / "index.html").read_text("utf-8")
        headline = html[html.index("<h1") :].partition("<table")[0]
        name = layer_named(extended, written.partition("(")[0]).name
        assert name in re.findall(r"[\w.]*\w", headline.replace("&#95;", "_")), written
    page.goto("")
    search(page, "nn.GELU")
    page.keyboard.press("Enter")
    page.wait_for_url("**/layers/nn.GELU/")


def test_words_around_a_name_and_topics_lead_to_their_pages(page, origin):
    wanted = {
        "Conv2d arcs": "layers/nn.Conv2d/",
        "LSTM venusa": "layers/nn.LSTM/",
        "layer norm on CSK6": "layers/nn.LayerNorm/",
        "GELU 3.0.7": "layers/nn.GELU/?release=3.0.7",
        "f.avg_pool2d": "layers/F.avg_pool2d/",
        "upgrade": "matrix/changes/",
        "changelog": "matrix/changes/",
        "arcs vs venusa": "matrix/chips/",
        "Keyword spotting": "families/keyword-spotting/",
        "卷积": "zh/layers/nn.Conv2d/",
        "转置卷积 arcs": "zh/layers/nn.ConvTranspose2d/",
        "LSTM支持吗": "zh/layers/nn.LSTM/",
        "升级": "zh/matrix/changes/",
        "AssertionError: Node 'Relu_2' has no op.": "troubleshooting/errors/#unknown-operator",
        "the input shape": "",
    }
    hits = first_hits(page, list(wanted))
    assert {text: "".join(found[:1]).removeprefix(origin) for text, found in hits.items()} == wanted


def test_each_real_logs_error_line_leads_to_what_triage_says(page, origin, extended, data):
    with zipfile.ZipFile(Path(__file__).with_name("data") / "logs.zip") as archive:
        logs = [*map(archive.read, archive.namelist()), *(path.read_bytes() for path in data.glob("logs/*.log"))]
    reader, wanted = LogReader(Settings(extended)), []
    for text in map(decode_log, logs):
        if (match := reader.read(Log("log", text)).match) and match.event.line:
            line = text.splitlines()[match.event.line - 1]
            # A memory report's fault shows only in the whole table.
            is_table = line.startswith("|")
            wanted.append((line, "check/#an-error" if is_table else f"troubleshooting/errors/#{match.signature.id}"))
    hits = first_hits(page, [line for line, _ in wanted])
    assert len(wanted) > 40
    assert [(line, hits[line]) for line, address in wanted if origin + address not in hits[line]] == []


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
    page.locator("select[name=release]").select_option("3.0.7")
    page.reload()  # the address keeps the choice
    expect(rows).to_have_count(1)
    expect(page.locator(".matrix th:visible")).to_contain_text(["Operator", "arcs"])
    rows.locator("[data-kinds]:visible").click()
    page.wait_for_url("**/operators/Conv2dInt/?release=3.0.7#direct")
    expect(page.locator("#direct")).to_be_in_viewport()
    expect(page.locator("#direct ~ .evidence").first).to_contain_text("lnnkb verify Conv2dInt/direct --check")


def test_a_word_finds_every_row_that_holds_it_and_a_layer_has_its_paths(page):
    names = page.locator(".matrix tbody tr:visible td:first-child a")
    for question, wanted in {
        "name=conv": {"nn.Conv2d", "F.conv2d", "Conv1dInt"},
        "name=norm": {"nn.LayerNorm", "nn.BatchNorm2d", "ReduceL2"},
        "name=nn.Conv2d&kind=end-to-end": {"nn.Conv2d"},
        "name=卷积": {"nn.Conv2d", "nn.Conv1d"},
    }.items():
        page.goto(f"matrix/?{question}")
        assert wanted <= {*names.all_text_contents()} and names.count() < 30, question


def test_every_spellings_cell_is_the_answer_of_query(page, extended):
    page.goto("matrix/?release=3.0.10")
    script = """names => names.map(name => {
        const form = document.querySelector(".matrix-filter");
        form.elements.namedItem("name").value = name;
        form.dispatchEvent(new Event("input"));
        const cells = document.querySelectorAll(".matrix tbody tr:not([hidden]) .fate");
        return [...cells].filter(cell => !cell.closest("[hidden]")).map(cell => cell.textContent);
    })"""
    names, platforms = list(spellings(extended)), page.evaluate("LNNKB.platforms")
    shown = dict(zip(names, page.evaluate(script, names), strict=True))
    for platform in ("arcs", "venus", "venusa"):
        adviser = Adviser(Settings(extended, platform, "3.0.10", "3.0.9"), platform)
        answers = {name: answer_words(adviser.ask(name)).replace("`", "") for name in names}
        assert {name: cells[platforms.index(platform)] for name, cells in shown.items()} == answers
    assert {len(cells) for cells in shown.values()} == {len(platforms)}
    assert shown["nn.LayerNorm"][platforms.index("arcs")] == "only after lnnkb fix --approximate"
    assert shown["F.avg_pool2d"] != shown["nn.AvgPool2d"]


def test_the_chosen_release_decides_what_a_page_says(page):
    page.goto("matrix/?name=nn.GELU&platform=venusa")
    cell = page.locator(".matrix tbody tr:visible .fate:visible")
    expect(cell).to_contain_text("yes")
    page.locator("select[name=release]").select_option("3.0.7")
    expect(cell).not_to_contain_text("yes")
    page.goto("layers/nn.GELU/")
    expect(page.locator("#an-example-that-deploys")).to_be_hidden()
    expect(page.locator("article pre:visible")).to_have_text("lnnkb query nn.GELU --toolchain 3.0.7")
    page.locator("select[name=release]").select_option("3.0.10")
    example = page.locator("article pre:visible").first
    expect(example).to_have_text(re.compile(r"lnnkb query 'nn.GELU\(\)' .* -p venusa --toolchain 3.0.10"))


def assert_fits_a_phone(page):
    """Neither the page nor a table within it scrolls sideways."""
    script = """[document.documentElement, ...document.querySelectorAll(".comparison *, .md-typeset__scrollwrap")]
        .filter(box => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
        .map(box => box.outerHTML.slice(0, 99))"""
    assert page.evaluate(script) == []


def test_comparing_two_releases_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("")
    page.locator("article").get_by_role("link", name="Should I upgrade?").click()
    for name, value in {"from": "3.0.7", "to": "3.0.10", "chip": "arcs"}.items():
        page.locator(f"select[name={name}]").select_option(value)
    softmax = re.compile(r"nn\.Softmax\(-1\)on 4×128×128")
    expect(page.locator("#stops tr", has_text=softmax)).to_contain_text(
        re.compile(r"209,472 bytes.*blocked.*398,400 bytes")
    )
    expect(page.locator("#more td:last-child").first).to_contain_text("bytes")
    assert_fits_a_phone(page)
    page.locator("select[name=from]").select_option("3.0.10")
    expect(page.locator(".comparison")).to_have_text("Nothing that is recorded differs.")
    page.locator("select[name=to]").select_option("3.0.7")
    page.reload()
    expect(page.locator("#stops tr", has_text="torch.split")).to_contain_text(re.compile("works.*after fix"))


def test_comparing_two_chips_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("matrix/chips/")
    page.locator("select[name=a]").select_option("arcs")
    page.locator("select[name=b]").select_option("venusa")
    expect(page.locator(".comparison th:last-child").first).to_have_text("venusa")
    layers = page.locator(".comparison h2").all_text_contents()
    assert {"nn.AvgPool2d", "nn.GLU", "nn.Conv1d"} <= {*layers} and "nn.Dropout" not in layers
    rows = page.evaluate(
        "[...document.querySelectorAll('.comparison tbody tr')].map(r => [...r.cells].map(c => c.innerText))"
    )
    assert [row for row in rows if row[1] == row[2] or "—" in row] == []
    assert any("groups=64" in row[0] and "Conv1d" in row[0] for row in rows)
    assert_fits_a_phone(page)
    page.locator("select[name=release]").select_option("3.0.7")
    assert "nn.LayerNorm" in page.locator(".comparison h2").all_text_contents()


def test_hostile_text_does_not_run_in_a_page_or_a_search_result(page, hostile):
    page.goto("confusables/hostile/")
    expect(page.locator("article.md-content__inner h1")).to_contain_text(hostile)
    search(page, "injected")
    assert page.evaluate("window.injected") is None
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize("address", ["matrix/", "layers/nn.Conv2d/", "check/", "platforms/", "zh/matrix/"])
def test_no_table_of_chips_is_cut_off_on_a_phone(page, address):
    page.set_viewport_size(PHONE)
    page.goto(address)
    assert_fits_a_phone(page)


@pytest.mark.parametrize("address", ["operators/Conv2dInt/", "guide/run/", "troubleshooting/refusals/"])
def test_a_phone_does_not_scroll_sideways(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
