import html
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from generators.build import CHECKOUT, generate
from generators.catalog import Catalog, reach
from generators.limits import limit_cell
from generators.markup import code, table, text
from generators.navigation import listed, navigation
from generators.pages import coverage
from generators.prose import Prose
from generators.rules import condition_section
from lnnkb import UsageError

PIECES = [*"<>|*_\\[]()#!&{}-+=:.1a", " a", "{{", "<b>", "&lt;", "{: #x }", "1. a", "!!! note", "<http://a.b>"]


@pytest.fixture(scope="module")
def catalog(matrix):
    return Catalog(matrix)


@pytest.fixture
def prose(catalog):
    return Prose(catalog, CHECKOUT)


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(lambda it: "".join(it).strip()))
def test_any_record_text_survives_markdown(written):
    markdown = pytest.importorskip("markdown")
    for source, pattern in (
        (text(written), r"<p>([^<]*)</p>"),
        (code(written), r"<p><code>([^<]*)</code></p>"),
        (table(["h"], [[text(written)]]), r"(?s).*<tr>\n<td>([^<]*)</td>\n</tr>.*"),
        (table(["h"], [[code(written)]]), r"(?s).*<tr>\n<td><code>([^<]*)</code></td>\n</tr>.*"),
    ):
        rendered = markdown.markdown(source, extensions=["tables", "attr_list", "admonition"])
        match = re.fullmatch(pattern, rendered)
        assert match and html.unescape(match[1]) == written, rendered


def test_a_pattern_takes_the_pages_that_are_not_listed(tmp_path):
    outline = tmp_path / "nav.yml"
    outline.write_text("- A: [a/*, a/last.md]\n- B: ['*']\n")
    pages = ["a/last.md", "a/new.md", "other.md"]
    assert navigation(outline, pages) == [{"A": ["a/new.md", "a/last.md"]}, {"B": ["other.md"]}]
    with pytest.raises(UsageError, match=r"lists a/last\.md"):
        navigation(outline, pages[1:])


def test_each_step_of_the_guide_links_to_the_next():
    outline = YAML(typ="safe").load(CHECKOUT / "docs" / "nav.yml")
    steps = [name for name in listed(outline) if name.startswith("guide/") and "*" not in name]
    steps = [name for name in steps if re.match(r"# \d", (CHECKOUT / "docs" / name).read_text("utf-8"))]
    assert len(steps) >= 6
    for step, following in pairwise(steps):
        assert (CHECKOUT / "docs" / step).read_text("utf-8").endswith(f"]({following.removeprefix('guide/')}).\n")


def test_the_guide_has_each_command_of_the_way_in_its_order():
    way = ["design", "torch.check", "torch.quantize", "fix", "evaluate", "check --max-time", "gate", "firmware"]
    for folder in ("docs", "docs/zh"):
        named = re.findall(r"`lnnkb[ .]([^`]+)`", (CHECKOUT / folder / "guide/index.md").read_text("utf-8"))
        assert [name for name in named if name in way] == way


def test_a_rule_shows_the_evidence_of_the_chosen_release(catalog, matrix):
    title = condition_section(catalog, matrix.rules("Conv2dInt/stride")).partition("Evidence: ")[2].partition("\n")[0]
    spans = re.findall(r'data-releases="([^"]+)"[^>]*>([^<]+)', title)
    levels = {release: level for releases, level in spans for release in releases.split()}
    assert (levels["3.0.10"], levels["3.1.0"]) == ("packed", "source")


def test_a_sample_gets_the_real_output(prose):
    block = "```console exit=1\n$ lnnkb check examples/resnet_stem.onnx\n```"
    assert "error[Conv2dInt/kernel]" in prose.expand("page.md", block)
    with pytest.raises(UsageError, match="expects exit status 0"):
        prose.expand("page.md", block.replace("exit=1", "exit=0"))


def test_a_page_cannot_quote_a_rule_that_is_gone(prose):
    assert "(../operators/Clip.md#refused)" in prose.expand("a/page.md", "<!-- insert rule Clip/refused arcs -->")
    with pytest.raises(UsageError, match="Clip/gone"):
        prose.expand("page.md", "<!-- insert rule Clip/gone arcs -->")


def test_only_links_to_real_files_of_the_repository_are_unlinked(prose):
    assert prose.expand("page.md", "[a](../Makefile) [b](../missing)") == "a [b](../missing)"


def test_a_folder_of_other_files_is_left_alone(matrix, tmp_path):
    mine = tmp_path / "docs" / "mine.md"
    mine.parent.mkdir()
    mine.write_text("mine")
    with pytest.raises(UsageError, match="not generated"):
        generate(matrix, tmp_path)
    assert list(mine.parent.iterdir()) == [mine]


@pytest.mark.parametrize(
    ("rule", "platform", "cell"),
    [
        ("Conv2dInt/kernel", "venus", "1 to 5"),
        ("Conv2dInt/band", "arcs", "≤ 16,384"),
        ("Conv2dInt/band", "venusa", "≤ 32,768 or 65,536"),
        ("Conv2dInt/kernel-covers-stride", "arcs", "applies"),
        ("Conv2dInt/platform-quant", "arcs", ""),
    ],
)
def test_limits_in_a_cell(catalog, matrix, rule, platform, cell):
    assert limit_cell(matrix.operators["Conv2dInt"], matrix.rules(rule), catalog.target(platform, "3.0.4")) == cell


@pytest.mark.parametrize(
    ("operator", "platform", "path", "proven"),
    [
        ("Conv2dInt", "arcs", "end-to-end", "runs, right values"),
        ("Conv2dInt", "mars", "definition-only", "stops at pack"),
        ("GRUInt", "arcs", "end-to-end", "runs; values unproven"),
        ("Add", "arcs", "fusion-only", "packs"),
    ],
)
def test_a_cell_says_no_more_than_is_proven(catalog, matrix, operator, platform, path, proven):
    best = catalog.claims(matrix.operators[operator], platform, "3.0.4")[0]
    assert (best.path, reach(best, catalog.target(platform, "3.0.4"))) == (path, proven)


def test_the_badge_of_the_readme_is_current(catalog):
    committed = (CHECKOUT / "docs" / coverage.BADGE).read_text("utf-8")
    assert committed == dict(coverage.pages(catalog))[coverage.BADGE], "run `make badge`"
