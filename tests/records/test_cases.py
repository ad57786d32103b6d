"""A rule with a history."""

import pytest

import lnnkb

RECORDS = {
    "rules/ours.yaml": """
        conditions:
          - id: ours
            attribute: o_bits
            max: 16
            cases: [{since: "3.0.9", max: 32, advice: Later.}]
        """,
    "operators/Widget.yaml": """
        operator: Widget
        summary: Has a history.
        attributes: {size: int, step: int, o_bits: int}
        claims: [{id: direct, path: end-to-end}]
        conditions:
          - id: size
            attribute: size
            max: 5
            refusal: "{messages.ours} size"
            cases:
              - {platforms: [arcs, venusa], when: step > 1, max: 12}
              - {platforms: [arcs], since: "3.0.7", when: step <= 1, max: 7}
              - {platforms: [venusa], since: "3.0.8", holds: size % 2 == 1, says: Odd., probes: {reject: {size: 2}}}
              - {since: "3.0.10", lifted: true}
              - {platforms: [venus], since: "3.1.0", lifted: false}
          - {use: ours, max: 8}
        """,
}


@pytest.fixture(scope="module")
def widget(tmp_path_factory, write, matrix):
    folder = write(tmp_path_factory.mktemp("cases"), RECORDS)
    for release, message in (("3.0.4", "Bad"), ("3.0.6", "Wrong")):
        text = (
            matrix.files[f"releases/{release}.yaml"]
            .read_text()
            .replace("\nmessages:\n", f"\nmessages:\n  ours: {message}\n")
        )
        (folder / "releases").mkdir(exist_ok=True)
        (folder / f"releases/{release}.yaml").write_text(
            text if "ours:" in text else f"{text}messages: {{ours: {message}}}\n"
        )
    return lnnkb.Matrix(folder)


def forms(matrix, rule, platform, release):
    return [form for form in matrix.rules(rule) if platform in form.platforms and release in form.releases]


@pytest.mark.parametrize(
    ("platform", "release", "expected"),
    [
        ("venus", "3.0.4", {"": 5}),
        ("arcs", "3.0.6", {"step <= 1": 5, "step > 1": 12}),
        ("arcs", "3.0.7", {"step <= 1": 7, "step > 1": 12}),
        ("venusa", "3.0.8", {"step <= 1": "size % 2 == 1", "step > 1": "size % 2 == 1"}),
        ("arcs", "3.0.10", {}),
        ("venus", "3.1.0", {"": 5}),
    ],
)
def test_the_last_case_that_applies_wins(widget, platform, release, expected):
    found = [(form.when, form.holds or form.max) for form in forms(widget, "Widget/size", platform, release)]
    assert sorted(found) == sorted(expected.items())


def test_a_shared_rule_brings_its_history_but_not_over_what_is_stated_beside_it(widget):
    (old,), (new,) = (forms(widget, "Widget/ours", "arcs", release) for release in ("3.0.8", "3.0.9"))
    assert [(old.max, old.advice), (new.max, new.advice)] == [(8, ""), (8, "Later.")]


def test_a_message_is_each_releases_own(widget):
    refusals = forms(widget, "Widget/size", "venus", "3.0.4")[0].refusals
    assert [refusals[release] for release in ("3.0.5", "3.0.6", "3.0.9")] == ["Bad size", "Wrong size", "Wrong size"]


def test_the_bundled_records_have_no_merge_keys(matrix):
    assert [file for file, path in matrix.files.items() if "<<:" in path.read_text()] == []
