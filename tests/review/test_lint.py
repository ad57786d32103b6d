import json
import shutil
from pathlib import Path

import pytest

from lnnkb.records.location import data_folder
from lnnkb.records.matrix import Matrix
from lnnkb.records.problems import InvalidMatrix
from lnnkb.review.lint import FILE_CHECKS, LOAD, MATRIX_CHECKS, check_id, files, lint

# A line that ends in `# CHECK: WORDS` must get a finding of that check with those words, and no other line may get one.
FAULTY = {
    "operators/Widget.yaml": """
        operator: Widget
        summary: An operator whose record is wrong in many ways.
        names: [QConv2d]  # duplicate-id: already a name of Conv2dInt
        attributes: {group: int, sizes: ints}
        shape: sane  # unknown-function: did you mean 'same'
        example: {per_platform: {arcss: {}}}  # unknown-reference: did you mean 'arcs'
        value: nothing  # unknown-function: value function 'nothing'
        let:
          grouped: group > 1
          room: {cases: [{platforms: [arcs], value: 4}]}
        claims:
          - {<<: &claim {path: end-to-end, probes: {only: neither, because: A test.}}, id: many, when: grouped}
          - {<<: *claim, id: two, when: group == 2}  # shadowed-claim: go to many first
          - {<<: *claim, id: none, when: group > 1 and group < 2}  # never-applies: no node can meet
          - {<<: *claim, id: old, thinker: <1, when: group == -1}  # never-applies: no recorded release is <1
          - {<<: *claim, id: vague, when: group == -2, path: fusion-only}  # fusion-pattern: needs a `pattern`
          - {<<: *claim, id: empty, when: group == -3, path: decomposition}  # decomposition: must have `produces`
          - <<: *claim  # decomposition: into Abs, which has no path
            id: parts
            when: group == -4
            path: decomposition
            produces: [Relu, Abs]
          - <<: *claim
            id: typo
            when: group == -5
            path: decomposition
            produces: [Rellu]  # unknown-reference: did you mean 'Relu'
            alternative: Relu/drect  # unknown-reference: did you mean 'Relu/direct'
          - {<<: *claim, id: marked, when: "'spilt' in marks"}  # unknown-literal: did you mean 'split'
          - {<<: *claim, id: low, when: group <= 1}
          - {<<: *claim, id: rest}  # shadowed-claim: Widget/rest is never reached
        conditions:
          - {<<: &rule {says: Said., probes: {only: neither, because: A test.}}, id: size, attribute: sizes, max: 5}
          - {<<: *rule, id: size, when: grouped, attribute: sizes, max: 7}  # overlapping-variants: conditions[0]
          - {<<: *rule, id: apart, when: grouped, holds: x.rank == 4}
          - {<<: *rule, id: apart, when: group == 1, holds: x.rank == 3}
          - {<<: *rule, id: large, attribute: sizes, min: 6}  # never-holds: together with Widget/size
          - {<<: *rule, id: range, attribute: group, min: 5, max: 3}  # never-holds: Widget/range can never hold
          - {<<: *rule, id: guarded, when: x.rank == 4, holds: x.rank < 4}  # never-holds: can never hold
          - {<<: *rule, id: ban, when: x.rank == 7, holds: "False"}
          - {<<: *rule, id: idle, holds: x.rank < 5 or x.rank > 4}  # never-fails: can never fail
          - {<<: *rule, id: many, holds: x.constant}  # duplicate-id: the id of a claim
          - {<<: *rule, id: reader, holds: "y.consumers == ['QConv2d']"}  # unknown-literal: operator 'QConv2d'
          - {<<: *rule, id: type, tensor: x, dtype: [in8]}  # unknown-reference: did you mean 'int8'
          - {<<: *rule, id: chip, holds: x.constant or target.name == 'arcs'}  # platform-by-name: target.family
          - {<<: *rule, id: band, holds: x.size <= limits.band_bytes}  # missing-limit: no value (mars;
          - {<<: *rule, id: room, platforms: [arcs, venus], holds: x.size <= room}  # missing-limit: no value (venus;
          - id: sum  # missing-evidence: Widget/sum
            attribute: group
            max: 8
            probes: {reject: {group: =1 +}}  # probe-expression: not a valid
          - {id: unmeasured, attribute: group, max: 9}  # missing-evidence: run `lnnkb verify Widget/unmeasured`
        sources:
          - {thinker: "3.0.4", file: a.py}
          - {thinker: "3.0.40", file: a.py}  # unknown-reference: unknown release '3.0.40'
        """,
    "operators/Gadget.yaml": """
        operator: Gadget
        summary: Supported on nobody's word.
        claims:  # no-claim: Gadget has no claim (mars, venus, venusa;
          - id: direct  # missing-evidence: claims support without evidence
            platforms: [arcs]
            path: end-to-end
            probes: {only: neither, because: A test.}
        """,
    "runtime/ours.yaml": """
        operator: Relu
        conditions:
          - id: small  # unprobed-clause: no rejecting probe for `x.shape[2] < 99`
            holds: x.rank > 2 and x.shape[1] < 99 and x.shape[2] < 99
            says: Said.
            probes: {reject: {x: "int8[1, 99, 4, 4]"}, guards: [x.rank > 2]}
        """,
    "rules/zz.yaml": """
        conditions:
          - {id: unused, holds: x.constant}
          - {id: unused, holds: not x.constant}  # duplicate-id: already defined in rules/zz.yaml
        """,
    "rewrites/magic.yaml": """
        rewrite: magic
        summary: Has no code.
        order: 1
        function: conjure  # unknown-function: rewrite function 'conjure'
        """,
    "repairs/wish.yaml": """
        repair: wish
        summary: Has no code.
        grade: exact
        removes: [Conv2dInt/kernel, '*/kernal']  # unknown-reference: unknown rule '*/kernal'
        order: 1
        function: wish  # unknown-function: repair function 'wish'
        probes:
          - id: wide  # missing-evidence: repair/wish/wide has no evidence
            probe: {op: Conv2dINT}  # unknown-reference: did you mean 'Conv2dInt'
        """,
    "blocks/ours.yaml": """
        blocks: ours
        title: Ours
        summary: Ours.
        avoid: [Conv2dInt/kernel, Conv2dInt/kernal]  # unknown-reference: unknown rule 'Conv2dInt/kernal'
        """,
    "diagnostics/ours.yaml": """
        title: Ours
        signatures:
          - id: ours
            tools: [tpaker]  # unknown-reference: did you mean 'tpacker'
            pattern: x
            example: x
            means: Nothing.
            vague: true
            rules: [Conv2dInt/kernal]  # unknown-reference: did you mean 'Conv2dInt/kernel'
        """,
}
EXPECTED = [
    (file, number, *line.partition("  # ")[2].split(": ", 1))
    for file, text in FAULTY.items()
    for number, line in enumerate(text.split("\n"), 1)
    if "  # " in line
]
TAMPERED = {
    "stale-evidence": ("Abs", {"probe": "000000000000"}, "operators/Abs.yaml"),
    "contradicted-evidence": ("Cos", {"outcome": "packed"}, "operators/Cos.yaml"),
    "edited-evidence": ("Erf", {"outcome": "matched"}, "evidence/operators/Erf.json"),
    "orphaned-evidence": ("Exp", {"rule": "Exp/gone"}, "evidence/operators/Exp.json"),
}


@pytest.fixture(scope="module")
def overlay(tmp_path_factory, write):
    folder = write(tmp_path_factory.mktemp("faulty"), FAULTY)
    for operator, change, _ in TAMPERED.values():
        file = Path("evidence/operators", f"{operator}.json")
        evidence = json.loads((data_folder("matrix") / file).read_text())
        lines = [
            line | change | {"releases": ["3.0.4"]} for line in evidence["observations"] if "3.0.4" in line["releases"]
        ]
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(json.dumps(evidence | {"observations": lines}))
    return folder


@pytest.fixture(scope="module")
def findings(overlay, private_cache):
    return lint(overlay)


def test_the_bundled_matrix_is_clean(run):
    result = run("lint")
    assert (result.exit_code, result.output) == (0, "The records are clean.\n")


@pytest.mark.parametrize(("file", "line", "check", "words"), EXPECTED)
def test_a_fault_is_found_at_its_line(findings, file, line, check, words):
    here = [it for it in findings if it.file.endswith(file) and it.line == line]
    assert any(it.check == check and words in it.message for it in here), here


def test_sound_lines_get_no_finding(findings):
    found = {(file, it.line, it.check) for it in findings for file in FAULTY if it.file.endswith(file)}
    assert found == {fault[:3] for fault in EXPECTED} | {("runtime/ours.yaml", 4, "missing-evidence")}


@pytest.mark.parametrize("check", TAMPERED)
def test_evidence_that_does_not_fit_its_rule(findings, check):
    operator, _, file = TAMPERED[check]
    assert any(it.check == check and it.file.endswith(file) and f"{operator}/" in it.message for it in findings)


def test_every_check_is_tested_and_documented():
    assert {check_id(check) for check in MATRIX_CHECKS} == {*(fault[2] for fault in EXPECTED), *TAMPERED}
    page = (Path(__file__).parents[2] / "docs/reference/review.md").read_text()
    assert [
        name for name in (LOAD, *map(check_id, (*FILE_CHECKS, *MATRIX_CHECKS))) if f"| `{name}` |" not in page
    ] == []


def test_schema(tmp_path, write):
    write(tmp_path, {"operators/A.yaml": "operator: A\nsummary: A.\nclaims:\n  - {id: a, path: sideways}\n"})
    (problem,) = files.schema({"operators/A.yaml": tmp_path / "operators/A.yaml"}, [tmp_path])
    assert (problem.line, problem.field) == (5, "claims[0].path")


def test_schema_outdated(tmp_path):
    (tmp_path / "lnnkb/records").mkdir(parents=True)
    schemas = Path(shutil.copytree(data_folder("schema"), tmp_path / "schema"))
    (schemas / "platform.schema.json").write_text("{}")
    (schemas / "rewrite.schema.json").rename(schemas / "gone.schema.json")
    found = [Path(it.file).name for it in files.schema_outdated({}, [tmp_path / "matrix"])]
    assert found == ["gone.schema.json", "platform.schema.json", "rewrite.schema.json"]


def test_schema_line(tmp_path):
    (path := tmp_path / "a.yaml").write_text("# yaml-language-server: $schema=../../schema/operator.schema.json\n")
    assert not list(files.schema_line({"operators/a.yaml": path}, [tmp_path]))
    (problem,) = files.schema_line({"runtime/a.yaml": path}, [tmp_path])
    assert "runtime.schema.json" in problem.message


def test_hidden_record(tmp_path, write):
    write(tmp_path, dict.fromkeys(("rules/a.yaml", "rules/a.yml", "rules/b.yaml.txt", "rules/notes.md"), ""))
    found = files.hidden_record({"rules/a.yaml": tmp_path / "rules/a.yaml"}, [tmp_path])
    assert [Path(it.file).name for it in found] == ["a.yml", "b.yaml.txt"]


def test_a_matrix_that_does_not_load_gives_findings(run, tmp_path, write, monkeypatch):
    write(tmp_path / "a,b", {"rules/a.yaml": "conditions: [", "rules/b.yaml": '"claim\\n::error::s": []\n'})
    (tmp_path / "a,b/rules/c.yaml").write_bytes(b"\xff\xfe\xfd")
    monkeypatch.chdir(tmp_path)
    result = run("lint", "--matrix", "a,b", "--format", "github")
    assert result.exit_code == 1
    assert [line.partition("::")[2].partition("::")[0] for line in result.output.splitlines()[:-1]] == [
        "error file=a%2Cb/rules/a.yaml,line=2,title=load",
        "error file=a%2Cb/rules/b.yaml,line=2,title=load",
        "error file=a%2Cb/rules/c.yaml,line=1,title=load",
    ]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("platforms/arcs.yaml", "value: 16384", "value: 1 // 0", "a limit must come out as a number"),
        ("releases/3.0.4.yaml", 'version: "3.0.4"', "version: v3.0.4", "write this release as '3.0.4'"),
        ("platforms/arcs.yaml", "format_version: 3", 'format_version: "3"', "take the quotes away"),
        ("platforms/arcs.yaml", "spelling: ", "spelling\uff1a", "a plain colon and a plain space"),
    ],
)
def test_a_slip_is_named_at_its_line(matrix_copy, file, old, new, cause):
    before, _, after = (matrix_copy / file).read_text("utf-8").partition(old)
    (matrix_copy / file).write_text(before + new + after, "utf-8")
    with pytest.raises(InvalidMatrix) as raised:
        Matrix(matrix_copy)
    assert (raised.value.problems[0].line, cause in str(raised.value)) == (before.count("\n") + 1, True)


def test_a_missing_folder_is_a_bad_call(run, tmp_path):
    result = run("lint", "--matrix", tmp_path / "nowhere")
    assert result.exit_code == 2
    assert "does not exist" in result.stderr
