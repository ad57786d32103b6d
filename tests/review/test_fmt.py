import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import lnnkb
from lnnkb.records.yaml_data import parse_yaml
from lnnkb.review.fmt import formatted
from lnnkb.review.yaml_layout import write_document
from lnnkb.review.yaml_tree import read_document

UNTIDY = """\
---
# About the record.
summary:    'Counts # signs.'   # beside the summary
operator: "Widget"

claims:
-   path: definition-only
    # Why it is refused.
    says: >-  # beside a block
      Not
      known.
    id: refused
format_version: 1
let: {b: "1", a: b + 1}
inputs: [x, bias?]
quantized: True
conditions:
    # Before an item.
    - {max: 5, attribute: group, advice: &advice Use less., id: few}
    - &twin
      alternative: Widget/refused
      advice: *advice
      id: other
      holds: all(tensor.rank <= 7 and tensor.dtype == 'int8' for tensor in outputs) or all(tensor.constant and tensor.size == 1 for tensor in inputs)
    - {id: third, <<: *twin}
# At the end.
"""  # noqa: E501
TIDY = """\
# About the record.
format_version: 3
operator: Widget
summary: "Counts # signs."  # beside the summary
quantized: true
inputs: [x, "bias?"]
let:
  b: "1"
  a: b + 1
claims:
  - id: refused
    path: definition-only
    # Why it is refused.
    says: Not known.  # beside a block
conditions:
  # Before an item.
  - id: few
    attribute: group
    max: 5
    advice: &advice Use less.
  - &twin
    id: other
    holds: >-
      all(tensor.rank <= 7 and tensor.dtype == 'int8' for tensor in outputs)
      or all(tensor.constant and tensor.size == 1 for tensor in inputs)
    advice: *advice
    alternative: Widget/refused
  - id: third
    holds: >-
      all(tensor.rank <= 7 and tensor.dtype == 'int8' for tensor in outputs)
      or all(tensor.constant and tensor.size == 1 for tensor in inputs)
    advice: Use less.
    alternative: Widget/refused
# At the end.
"""


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "team/operators/Widget.yaml"
    path.parent.mkdir(parents=True)
    path.write_text(UNTIDY)
    return path


def fast_load(text):
    return YAML(typ="safe").load(text)


@pytest.mark.parametrize(
    "content",
    [UNTIDY.encode(), TIDY.encode(), UNTIDY.replace("\n", "\r\n").encode("utf-8-sig"), UNTIDY.encode("utf-16")],
    ids=["untidy", "tidy", "windows", "utf-16"],
)
def test_the_canonical_form(record, content):
    record.write_bytes(content)
    assert formatted("operators/Widget.yaml", record) == TIDY


def test_check_writes_nothing_and_fmt_settles(run, record):
    team = record.parents[1]
    assert run("fmt", "--check", "--matrix", team).exit_code == 1
    assert "+operator: Widget" in run("fmt", "--diff", record).output
    assert record.read_text() == UNTIDY
    assert run("fmt", record.parent).exit_code == 0
    assert record.read_text() == TIDY
    assert run("fmt", "--check", team).exit_code == 0


def test_a_record_that_does_not_load_is_left_and_the_others_are_formatted(run, record):
    (broken := record.with_name("Broken.yaml")).write_text("operator: [")
    result = run("fmt", record.parent)
    assert (result.exit_code, broken.read_text(), record.read_text()) == (2, "operator: [", TIDY)
    assert "Broken.yaml:" in result.stderr


def test_a_file_outside_a_matrix_is_refused(run, tmp_path):
    (other := tmp_path / "mkdocs.yml").write_text("a:   1")
    assert (run("fmt", other).exit_code, other.read_text()) == (2, "a:   1")


def test_a_link_stays_a_link_and_the_mode_is_kept(run, record, tmp_path):
    target = record.rename(tmp_path / "elsewhere.yaml")
    target.chmod(0o600)
    record.symlink_to(target)
    run("fmt", record)
    assert (record.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, TIDY, 0o600)


def test_the_schema_beside_the_matrix_is_named(record, tmp_path):
    (tmp_path / "schema").mkdir()
    (tmp_path / "schema/operator.schema.json").touch()
    wanted = "# yaml-language-server: $schema=../../schema/operator.schema.json\n" + TIDY
    assert formatted("operators/Widget.yaml", record) == wanted


def test_an_anchor_moves_to_where_its_value_first_stands(record):
    record.write_text("format_version: 1\nsummary: &name Widget\noperator: *name\n")
    assert formatted("operators/Widget.yaml", record) == "format_version: 3\noperator: &name Widget\nsummary: *name\n"


def test_a_formula_of_format_2_gets_cases_of_which_the_last_wins(record):
    head = "operator: Widget\nsummary: A widget.\nlet:\n  step:\n"
    old = """\
    # The newest.
    - {since: "3.0.9", value: 16}
    - {platforms: [arcs], value: 8}
    - value: 4  # elsewhere
"""
    new = """\
    # elsewhere
    value: 4
    cases:
      - {platforms: [arcs], value: 8}
      # The newest.
      - {since: "3.0.9", value: 16}
"""
    record.write_text(f"format_version: 2\n{head}{old}")
    assert formatted("operators/Widget.yaml", record) == f"format_version: 3\n{head}{new}"
    record.write_text(f"format_version: 3\n{head}{old}")
    with pytest.raises(lnnkb.RecordError, match="under the key `cases`"):
        formatted("operators/Widget.yaml", record)


def test_formatting_the_matrix_changes_no_claim_and_no_hash(run, matrix, matrix_copy):
    assert run("fmt", matrix_copy).exit_code == 0
    copy = type(matrix)(matrix_copy)
    assert copy.operators == matrix.operators
    assert run("diff", "bundled", matrix_copy, "--exit-code").output == "No claim changes.\n"
    assert all(list(YAML(typ="safe").parse(path.read_text())) for path in matrix_copy.rglob("*.yaml"))
    assert run("fmt", "--check", matrix_copy / "rules").exit_code == 0


_WORDS = st.sampled_from([*"#:-?,[]{}&*!|>'\"%@`\\\n\t é~=\x85\u2028", "<<", "no", "3.10", "null", "word " * 30, "1e3"])
_TEXTS = st.lists(_WORDS, max_size=5).map("".join)
_DATA = st.recursive(
    _TEXTS | st.integers() | st.booleans() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(_TEXTS.filter(lambda it: len(it) < 99), inner, max_size=3)
    ),
    max_leaves=12,
)


@given(_DATA)
def test_any_data_survives_and_a_second_pass_changes_nothing(data):
    def tidy(text):
        document = read_document(text)
        return write_document(document, {document.root})

    once = tidy(json.dumps({"key": data}))
    assert fast_load(once) == parse_yaml(once) == {"key": data}
    assert tidy(once) == once
