"""Ways to write a record that compiling spells out: named constants, lists of clauses, and an export's cases."""

import pytest

import lnnkb

RECORDS = {
    "rules/ours.yaml": """
        constants:
          widest: {value: 4096, means: The most features.}
          gentle: {value: [Relu, iqTanh], means: They keep the scale.}
        """,
    "operators/Widget.yaml": """
        operator: Widget
        summary: A widget.
        claims: [{id: direct, path: end-to-end}]
        conditions:
          - id: size
            holds: [x.size <= constants.widest, x.is_input or x.producer in constants.gentle]
            says: It may have {constants.widest} features.
            probes: {only: neither, because: It is made up.}
        """,
    "exports/nn.Widget.yaml": """
        name: nn.Widget
        summary: A widget.
        conditions:
          - id: rank
            holds: len(inputs) <= 2
            says: Two inputs at most.
            advice: Use fewer.
            cases:
              - {linger: ">=3", lifted: true}
              - {linger: ">=3.0.9", platforms: [arcs], lifted: false, holds: len(inputs) <= 3}
        sources: {}
        """,
}


@pytest.fixture(scope="module")
def spelled(tmp_path_factory, write):
    return lnnkb.Matrix(write(tmp_path_factory.mktemp("spelling"), RECORDS))


def test_constants_and_clauses_give_one_plain_expression(spelled):
    (rule,) = spelled.rules("Widget/size")
    assert rule.test == "x.size <= 4096 and (x.is_input or x.producer in ['Relu', 'iqTanh'])"
    assert rule.says == "It may have 4096 features."


@pytest.mark.parametrize(
    ("linger", "platform", "tests"),
    [
        ("1.1.1", "arcs", ["len(inputs) <= 2"]),
        ("3.0.4", "arcs", []),
        ("3.0.9", "venus", []),
        ("3.0.9", "arcs", ["len(inputs) <= 3"]),
    ],
)
def test_the_last_case_of_an_export_wins(spelled, linger, platform, tests):
    forms = next(record for record in spelled.exports if record.name == "nn.Widget").conditions
    assert [form.holds for form in forms if linger in form.lingers and platform in form.platforms] == tests
