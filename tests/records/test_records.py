import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

import lnnkb
from lnnkb.records.loading import load_record
from lnnkb.records.location import data_folder
from lnnkb.records.problems import InvalidMatrix
from lnnkb.records.schema import generated_schemas, schema_problems
from lnnkb.records.terms import evidence_key
from lnnkb.records.yaml_data import parse_yaml

RECORD = """\
format_version: 3
operator: Mine
summary: An operator of our own.
inputs: [x, bias?]
attributes:
  size: int
claims:
  - id: direct
    path: end-to-end
conditions:
  - id: size
    attribute: size
    max: 5
"""


def problem_in(tmp_path, content, whole=False):
    path = tmp_path / "operators" / "Mine.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InvalidMatrix) as caught:
        lnnkb.Matrix(tmp_path) if whole else load_record("operators/Mine.yaml", path)
    problem = caught.value.problems[0]
    assert problem.file == str(path)
    return problem


@pytest.mark.parametrize(
    ("old", "new", "line", "field", "cause"),
    [
        ("max: 5", "maxx: 5", 13, "conditions[0].maxx", "did you mean 'max'"),
        ("max: 5", "Max: 5", 13, "conditions[0].Max", "did you mean 'max'"),
        ("max: 5", "max: five", 13, "conditions[0].max", "valid integer"),
        ("max: 5", "max: 5\n    max: 6", 14, "", "duplicate key"),
        ("max: 5", "max: 5\n    evidence: {3.0.4/arcs: matched}", 14, "conditions[0].evidence", "unknown key"),
        ("max: 5", "max: 5\n    thinker: 3.10", 14, "conditions[0].thinker", "put it in quotes"),
        ("    max: 5", "\tmax: 5", 13, "", "tab"),
        ("path: end-to-end", "path: direct", 9, "claims[0].path", "'end-to-end'"),
        ("summary: An operator of our own.\n", "", 1, "summary", "required"),
        ("format_version: 3", "format_version: 4", 1, "format_version", "upgrade lnnkb"),
    ],
)
def test_a_bad_record_is_reported_with_file_line_and_field(tmp_path, old, new, line, field, cause):
    problem = problem_in(tmp_path, RECORD.replace(old, new))
    assert (problem.line, problem.field) == (line, field) and cause in problem.message


@pytest.mark.parametrize(
    ("new", "line", "cause"),
    [
        ("max: 5\n    when: sise > 1", 14, "did you mean 'size'"),
        ("max: 5\n    platforms: [arcss]", 14, "did you mean 'arcs'"),
        ("max: 5\n    holds: size > 1", 11, "exactly one of"),
    ],
)
def test_references_are_checked_at_load(tmp_path, new, line, cause):
    problem = problem_in(tmp_path, RECORD.replace("max: 5", new), whole=True)
    assert problem.line == line and cause in problem.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "a: &a [x, x]\n"
            + "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}' if n else '*a'] * 9)}]\n" for n in range(9)),
            "100000 values",
        ),
        ("a: &a [*a]", "no complete anchor"),
        ("a: " + "[" * 5000 + "]" * 5000, "32 levels"),
        ("#" * (2 << 20), "limited to"),
        ("summary: 卷积".encode("gbk"), "UTF-8"),
        ("a: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("- a list", "mapping"),
    ],
    ids=["alias bomb", "self alias", "nesting", "size", "gbk", "tag", "list"],
)
def test_limits_on_a_record_file(tmp_path, content, cause):
    assert cause in problem_in(tmp_path, content).message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.yaml").write_text(RECORD)
    (tmp_path / "b.yaml").write_bytes(RECORD.replace("\n", "\r\n").encode(encoding))
    assert load_record("operators/Mine.yaml", tmp_path / "b.yaml") == load_record(
        "operators/Mine.yaml", tmp_path / "a.yaml"
    )


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(RECORD)), st.integers(0, 6), st.text(alphabet=":-[]{}&*!|>'\"#%@`?, \n\t1a\0é", max_size=4))
def test_a_damaged_record_loads_or_names_a_line(tmp_path, start, length, inserted):
    text = RECORD[:start] + inserted + RECORD[start + length :]
    (path := tmp_path / "Mine.yaml").write_text(text, "utf-8")
    try:
        assert load_record("operators/Mine.yaml", path).format_version == 3
    except InvalidMatrix as error:
        assert all(1 <= problem.line <= text.count("\n") + 2 for problem in error.problems)


def test_the_shipped_schemas_are_current_and_the_records_meet_them(matrix, tmp_path):
    assert (
        generated_schemas().items() <= {path.name: path.read_text() for path in data_folder("schema").iterdir()}.items()
    )
    assert list(schema_problems({file: path for file, path in matrix.files.items() if "Conv" in file})) == []
    (tmp_path / "Mine.yaml").write_text(RECORD.replace("max", "maxx"))
    assert "maxx" in next(schema_problems({"operators/Mine.yaml": tmp_path / "Mine.yaml"})).message


def test_every_operator_has_a_claim_on_every_platform(matrix):
    for operator in matrix.op_types.values():
        claims = [claim for claim in operator.claims if "3.0.4" in claim.releases]
        assert {name for claim in claims for name in claim.platforms} == set(matrix.platforms), operator.operator


def test_every_name_that_the_packer_registers_has_a_record(matrix, packer):
    assert len(packer.operators) > 50 and set(packer.operators) <= set(matrix.op_types)


def test_nearly_all_pack_conditions_have_both_probes_passing(matrix):
    conditions = [it for operator in matrix.operators.values() for it in operator.conditions]
    conditions = [it for it in conditions if it.stage == "pack" and "3.0.4" in it.releases]
    proven = [
        it
        for it in conditions
        if None not in (it.probes.accept, it.probes.reject)
        and all(it.evidence[evidence_key("3.0.4", name)] == "packed" for name in it.probes.platforms or it.platforms)
    ]
    assert len(proven) >= 0.95 * len(conditions)


def test_a_corrupt_or_unwritable_cache_only_costs_time(matrix, tmp_path, monkeypatch):
    monkeypatch.setenv("LNNKB_CACHE_DIR", str(tmp_path))
    lnnkb.Matrix()
    (cached,) = tmp_path.glob("*.bin")
    content = cached.read_bytes()
    cached.write_bytes(content.replace(b"Conv2dInt", b"Conv9dInt"))
    assert "Conv2dInt" in lnnkb.Matrix().operators
    monkeypatch.setenv("LNNKB_CACHE_DIR", str(cached / "under a file"))
    assert "Conv2dInt" in lnnkb.Matrix().operators


def test_records_read_as_the_yaml_library_reads_them(matrix):
    sample = "a: [1, -2, 0x10, 1_000, 1.5, 1e3, '3', 3.0.4, no, true, ~, 'null']\nb: &x {c: }\nd: *x\ne: >-\n  7\n"
    for text in (sample, matrix.files["operators/Conv2dInt.yaml"].read_text()):
        assert parse_yaml(text) == YAML(typ="safe", pure=True).load(text)
