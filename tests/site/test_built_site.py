import json
import posixpath
import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest

import lnnkb
from generators.navigation import listed
from lnnkb.engine.references import docs_for, note_page
from lnnkb.inspection import answer_words


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads, self.pieces = [], [], [], []
        self.feed(path.read_text("utf-8"))
        self.text = "".join(self.pieces)

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        self.ids += filter(None, [attributes.get("id")])
        self.loads += filter(None, [attributes.get("src"), tag == "link" and attributes.get("href")])
        self.links += filter(None, [tag == "a" and attributes.get("href")])

    def handle_data(self, data):
        self.pieces.append(data)


read = cache(Page)


def resolves(site, address, start=""):
    parts = urlsplit(address)
    path = site / posixpath.normpath(posixpath.join(start, unquote(parts.path)))
    path = path / "index.html" if path.is_dir() else path
    return path.is_file() and (not parts.fragment or unquote(parts.fragment) in read(path).ids)


@pytest.fixture(scope="module")
def pages(built):
    return {path.parent.relative_to(built).as_posix(): read(path) for path in built.rglob("index.html")}


def test_the_site_has_exactly_the_pages_of_the_navigation(built, sources, pages):
    names = listed(json.loads((sources / "build" / "nav.yml").read_text())["nav"])
    assert sorted(re.sub(r"(^|/)index\.md$|\.md$", "", name) or "." for name in names) == sorted(pages)


def test_no_two_pages_differ_only_in_case(pages):
    assert len({name.lower() for name in pages}) == len(pages)


def test_every_link_that_lnnkb_can_print_resolves(built, extended):
    rules = [rule for it in extended.operators.values() for rule in (*it.claims, *it.conditions)]
    rules += [rule for record in extended.exports for rule in record.conditions]
    printed = {rule.rule: docs_for(extended, rule.rule) for rule in rules}
    assert [rule for rule, paths in printed.items() if not paths or "#" not in paths[0]] == []
    paths = {path for paths in printed.values() for path in paths}
    paths |= set(map(note_page, extended.confusables))
    assert [path for path in paths if not resolves(built, path)] == []
    assert not resolves(built, "operators/Conv2dInt/#no-such-rule")


def test_each_finding_on_real_models_links_to_its_rule(built, data):
    findings = [it for model in sorted(data.glob("*.onnx")) for it in lnnkb.check(model, "arcs").findings]
    assert len(findings) > 5
    assert [it.rule for it in findings if not it.docs or not all(resolves(built, path) for path in it.docs)] == []


def test_every_link_within_the_site_resolves(built, pages):
    links = {(name, link) for name, page in pages.items() for link in page.links if not urlsplit(link).netloc}
    links |= {("", link) for link in re.findall(r"^- \[.*\]\(([^()]+)\)", (built / "llms.txt").read_text(), re.M)}
    assert [(name, link) for name, link in links if not resolves(built, link, name)] == []


def test_no_anchor_is_ambiguous(pages):
    assert [(name, it) for name, page in pages.items() for it in set(page.ids) if page.ids.count(it) > 1] == []


def test_no_page_loads_anything_from_another_host(built, pages):
    assert [it for page in pages.values() for it in page.loads if urlsplit(it).netloc] == []
    assert [it.name for it in built.rglob("*.css") if re.search(r"url\(\W?(https?:)?//", it.read_text())] == []


def test_record_text_shows_as_text(built, pages, hostile):
    for name in ("operators/Hostile", "operators", "matrix", "platforms/pluto", "confusables/hostile", "confusables"):
        assert hostile in pages[name].text, name
    raw = {name: (built / name / "index.html").read_text() for name in pages}
    assert [name for name, html in raw.items() if "<script>window.injected" in html or "<img src=x" in html] == []


def test_no_guard_stands_as_prose(sources):
    """Expressions belong in the folds for evidence and formulas, whose lines are indented."""
    pages = [*(sources / "build/docs").glob("layers/*.md"), sources / "build/docs/reference/exports.md"]
    assert [page.name for page in pages if re.search(r"^\S.* in marks", page.read_text("utf-8"), re.MULTILINE)] == []


def test_a_layers_page_gives_the_answer_of_query(pages, extended):
    for name in ("nn.MaxPool2d", "nn.LSTM", "nn.GELU"):
        report = lnnkb.query(name, "arcs", toolchain="3.0.10", matrix=extended)
        assert all(use.call in pages[f"layers/{name}"].text for use in report.uses)
        assert answer_words(report).replace("`", "") in pages[f"layers/{name}"].text


def test_a_chinese_page_says_so_and_marks_each_link_to_english(built, pages):
    for name in pages:
        html = (built / name / "index.html").read_text("utf-8")
        assert f'<html lang="{"zh" if name.startswith("zh") else "en"}"' in html, name
        if name.startswith("zh"):
            article = html[html.index("<article") : html.index("</article>")]
            unmarked = re.findall(
                r'<a (?![^>]*hreflang)[^>]*href="([^"#?:]+/)(?:[#?][^"]*)?"[^>]*>(?!英文原文)', article
            )
            assert [it for it in unmarked if not posixpath.normpath(f"{name}/{it}").startswith("zh")] == [], name
            assert "model-translated" in article, name


def test_the_chinese_pages_of_layers_are_chinese(pages):
    assert "卷积核（窗口）不得小于步长" in pages["zh/layers/nn.Conv2d"].text
    assert {name for name in pages if name.startswith("layers")} == {it[3:] for it in pages if "zh/layers" in it}


def test_no_heading_stands_over_nothing(built, pages):
    empty = re.compile(r"</h2>\s*(<div[^>]*>\s*</div>\s*)*(<h2|</div>|</article>)")
    assert [name for name in pages if empty.search((built / name / "index.html").read_text("utf-8"))] == []


def test_no_advice_leads_to_a_layer_that_is_blocked_too(pages):
    assert [name for name in pages if re.match(r"layers/nn.\w+Cell", name) and "nn.GRU in" in pages[name].text] == []


def test_a_platform_added_in_yaml_appears_throughout(pages):
    assert "1,234,560" in pages["platforms/pluto"].text
    assert "54,321" in pages["platforms"].text
    assert "54,321" in pages["operators/Conv2dInt"].text
    for name in (".", "matrix", "blocks", "platforms", "reference/coverage"):
        assert "pluto" in pages[name].text, name


def test_nothing_is_called_verified_without_evidence(pages):
    for name in ("blocks/keyword-spotting", "confusables/max"):
        assert re.search(r"arcs\s+verified", pages[name].text)
        assert re.search(r"pluto\s+not verified", pages[name].text)
        assert not re.search(r"pluto\s+verified", pages[name].text)
    assert not re.search(r"arcs\s+verified", pages["confusables/hostile"].text)


def test_the_json_holds_the_resolved_matrix(built, extended):
    content = json.loads((built / "matrix.json").read_text())
    release = content["default_toolchain"]
    assert content["format_version"] == 1
    assert content["operators"].keys() == extended.operators.keys()
    assert content["platforms"]["pluto"]["limits"][release]["band_bytes"] == 54321
    conditions = content["operators"]["Conv2dInt"]["conditions"]
    (stride,) = (it for it in conditions if it["rule"] == "Conv2dInt/stride" and f"{release}/arcs" in it["evidence"])
    assert (stride["evidence"][f"{release}/arcs"], stride["evidence"][f"{release}/pluto"]) == ("packed", "none")
    assert not any("{limits." in it["says"] for it in conditions)


def test_no_page_names_a_folder_of_the_machine_that_built_it(sources, pages):
    folders = (str(sources.parent), lnnkb.__path__[0], "/tmp/tmp")
    assert [name for name, page in pages.items() if any(folder in page.text for folder in folders)] == []
