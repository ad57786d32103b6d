import json

import onnx
import pytest
from click import unstyle

from lnnkb.evidence.probes import build_probe
from lnnkb.records.matrix import Matrix
from lnnkb.render.diff import Diff, as_markdown, as_text
from lnnkb.review.diff.change import Change
from lnnkb.review.diff.compare import compare
from lnnkb.review.diff.consequences import touched_rules
from lnnkb.review.diff.sides import Side

OLD = """
    operator: Widget
    summary: Something to compare.
    attributes: {group: int, sizes: ints}
    example: {inputs: {x: 'int8[1, 1, 1, 1]'}}
    let: {room: 64}
    claims:
      - {id: first, when: group == 3, path: end-to-end, platforms: [arcs]}
      - {id: second, when: "group in [3]", path: end-to-end, platforms: [arcs]}
      - {id: direct, path: definition-only, says: No path., platforms: [arcs]}
    conditions:
      - {id: size, attribute: sizes, min: 1, max: 5}
      - {id: type, tensor: x, dtype: [int8, int16], rank: 4}
      - {id: shifted, attribute: group, one_of: [1, 2]}
      - {id: room, holds: x.size <= room, says: It fits., probes: {reject: {}}}
      - {id: guarded, tensor: x, constant: false}
      - {id: spelled, holds: x.rank>1 and (x.rank<5), says: Its rank., probes: {reject: {}}}
      - {id: shuffled, attribute: group, one_of: [4, 2, 1], says: A power of two.}
      - {id: advised, attribute: group, min: 0, advice: Old.}
      - {id: gone, attribute: group, max: 99}
    """
NEW = """
    operator: Widget
    summary: Something to compare.
    attributes: {group: {type: int, default: 1}, sizes: ints}
    example: {inputs: {x: 'int8[1, 1, 1, 1]'}}
    let: {room: 128}
    claims:
      - {id: second, when: "group in [3, 4]", path: end-to-end, platforms: [arcs]}
      - {id: first, when: group == 3, path: end-to-end, platforms: [arcs]}
      - {id: direct, path: end-to-end, says: No path., platforms: [arcs]}
    conditions:
      - {id: advised, attribute: group, min: 0, advice: "<b>|[a](b)\\e[31m"}
      - {id: size, attribute: sizes, min: 1, max: 12, thinker: ">=3.0.4"}
      - {id: type, tensor: x, dtype: [int8], rank: 4}
      - {id: shifted, attribute: group, one_of: [2, 3]}
      - {id: room, holds: x.size <= room, says: It fits., probes: {reject: {}}}
      - {id: guarded, when: group > 1, tensor: x, constant: false}
      - {id: spelled, holds: x.rank > 1 and x.rank < 5, says: Its rank., probes: {reject: {}}}
      - {id: shuffled, attribute: group, one_of: [1, 2, 4], says: A power of two.}
      - {id: fresh, requires: [group]}
    """


@pytest.fixture(scope="module")
def sides(tmp_path_factory, write, private_cache):
    folders = [write(tmp_path_factory.mktemp("side"), {"operators/Widget.yaml": text}) for text in (OLD, NEW)]
    return [Side(folder.name, Matrix(folder)) for folder in folders]


@pytest.fixture(scope="module")
def diff(sides):
    return Diff("old", "new", compare(*sides, release="3.0.4"), ["3.0.4"])


def test_each_change_is_named_with_its_direction(diff):
    assert [line.removesuffix("; evidence none") for line in unstyle(as_text(diff)).splitlines()] == [
        "arcs · Widget/direct: definition-only → end-to-end, widened",
        "arcs · Widget/guarded: when none → group > 1, widened",
        "arcs · Widget/room: room 64 → 128, widened",
        "arcs · Widget/second: when group in [3] → group in [3, 4], widened",
        "arcs · Widget/size: 1..5 → 1..12, widened",
        "arcs · Widget/type: int16 or int8 → int8, narrowed",
        "arcs, mars, venus, venusa · Widget: attributes.group.default none → 1, changed",
        "arcs, mars, venus, venusa · Widget: let.room 64 → 128, changed",
        "arcs · Widget: order of claims first, second, direct → second, first, direct, changed",
        "arcs · Widget/shifted: 1 or 2 → 2 or 3, changed",
        "arcs · Widget/fresh: has group, added",
        "arcs · Widget/gone: group: ..99, removed",
        "arcs · Widget/advised: advice Old. → <b>|[a](b)\\x1b[31m, reworded",
        "Changes: 5 widened, 1 narrowed, 4 changed, 1 added, 1 removed, 1 reworded.",
    ]


def test_the_other_way_round_it_narrows(sides):
    kinds = {change.subject: change.kind for change in compare(*reversed(sides))}
    assert {kinds[f"Widget/{name}"] for name in ("direct", "guarded", "room", "second", "size")} == {"narrowed"}


def test_text_from_a_record_stays_text_in_markdown(diff):
    page = as_markdown(diff)
    assert "| Widget/size | arcs | 1..5 → 1..12 | widened | none |" in page
    assert "&#60;b&#62;&#124;\\[a\\](b)" in page
    assert "\x1b" not in page


def test_what_must_be_measured_again(diff, sides):
    def touched(*subjects, kind="changed"):
        changes = [Change(subject, kind, releases=["3.0.4"]) for subject in subjects]
        return touched_rules(changes, sides[1].matrix, "3.0.4")

    assert touched_rules(diff.changes, sides[1].matrix, "3.0.4") == ["Widget"]
    assert touched("Conv2dInt/kernel", "Gone/direct", kind="evidence") == ["Conv2dInt/kernel"]
    assert touched("Conv2dInt/kernel", kind="reworded") == []
    assert touched("repairs/pad-kernel", "repairs/gone", kind="evidence") == ["repairs/pad-kernel.yaml"]
    assert touched("rewrites/swap-layout") == ["*"]


def test_a_widened_limit_in_a_repository(run, git, matrix, matrix_copy, edit_data, data, request):
    def widen(record):
        (kernel,) = (condition for condition in record["conditions"] if condition.get("id") == "kernel")
        kernel["cases"][0]["max"] = 12

    git("add", "matrix")
    git("commit", "--message", "Start")
    edit_data(matrix_copy / "operators/Conv2dInt.yaml", widen)
    git("commit", "--all", "--message", "Widen")

    models = "wide.onnx", data / "act_silu.arcs.onnx"
    onnx.save(build_probe(matrix, "Conv2dInt", {"kernel_shape": [7, 7]}, "arcs", "3.0.4").model, models[0])
    diff = run("diff", "HEAD^", "HEAD", "-p", "arcs", "--toolchain", "3.0.4", "--models", *models)
    change, flip, summary = diff.output.splitlines()
    assert change == "arcs · Conv2dInt/kernel (without dilation): 1..5 → 1..12, widened; evidence stale"
    assert flip.startswith(f"{models[0]} on arcs: blocked → unknown (no longer Conv2dInt/kernel; pack: the evidence")
    assert summary == "Changes: 1 widened. Verdicts that flip: 1 of 2."
    assert run("diff", "HEAD", ".", "--exit-code").exit_code == 0
    assert run("diff", "HEAD^", ".", "--exit-code").exit_code == 1
    assert run("diff", "HEAD^", "HEAD", "--format", "rules").output == "Conv2dInt\n"

    lint = run("lint", "--matrix", "matrix", "--format", "json")
    stale = [it for it in json.loads(lint.output)["findings"] if it["file"] == "matrix/operators/Conv2dInt.yaml"]
    assert lint.exit_code == 1
    assert [(it["check"], it["message"].split()[0]) for it in stale] == [("stale-evidence", "Conv2dInt/kernel")]

    request.getfixturevalue("packer")
    verify = run("verify", "--check", "Conv2dInt/kernel", "-p", "arcs", "--matrix", "matrix")
    assert verify.exit_code == 1
    assert "Conv2dInt/kernel on arcs: the accepting probe should pass `pack`, but: refused" in verify.output


def test_two_releases(run):
    changes = json.loads(run("diff", "3.0.4", "v3.1.0", "-p", "arcs", "--format", "json").output)["changes"]
    kernel = next(it for it in changes if it["subject"] == "Conv2dInt/kernel" and it["kind"] == "widened")
    assert (kernel["old_evidence"], kernel["new_evidence"]) == ("packed", "source")
    assert {it["kind"] for it in changes} <= {"widened", "narrowed", "changed", "added", "removed"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere", "bundled"], "'nowhere' is not a folder, a git revision"),
        (["--", "--help", "bundled"], "'--help' is not a folder, a git revision"),
        (["3.0.4", "9.9.9"], "Thinker 9.9.9 is not recorded"),
        (["HEAD^", "bundled"], "HEAD^ has no records in matrix/"),
        (["HEAD", "bundled"], "HEAD:matrix/rules/a.yaml:"),
        (["bundled", "bundled", "-p", "pluto"], "unknown platform 'pluto'"),
        (["bundled", "bundled", "--models", "none.onnx"], "there is no model at none.onnx"),
        (["bundled", "bundled", "a.onnx"], "models follow --models"),
    ],
)
def test_a_bad_call_names_its_cause(run, git, tmp_path, write, arguments, cause):
    git("commit", "--allow-empty", "--message", "Start")
    if "HEAD" in arguments or "HEAD^" in arguments:
        write(tmp_path / "matrix", {"rules/a.yaml": "conditions: ["})
        git("add", "matrix")
        git("commit", "--message", "Break")
    result = run("diff", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
