"""What the site's generators use of lnnkb. It is no part of the public API, and it loads onnx and numpy."""

from lnnkb.calls.names import layer_named, op_types_named, recorded_names, spellings
from lnnkb.cli.main import cli
from lnnkb.design.code import Task, code_for
from lnnkb.engine.families import example_command, family_names, family_page
from lnnkb.engine.findings import evidence_note
from lnnkb.engine.references import docs_for, note_page, notes_on, operator_page
from lnnkb.engine.settings import Settings
from lnnkb.engine.sizes import measured_range
from lnnkb.engine.target import Target
from lnnkb.evidence.jobs import Ledger
from lnnkb.evidence.probes import build_probe
from lnnkb.evidence.worked import compute, describe_array, describe_calls, describe_value, example_values, shown_values
from lnnkb.queries.answers import ANSWERS, FATES, QueryReport, TriedCall, answer_words, fate_words, ways_out
from lnnkb.queries.asking import Adviser
from lnnkb.queries.judging import JudgedCall
from lnnkb.records.expression.syntax import clauses
from lnnkb.records.ranges import MEASURES
from lnnkb.records.terms import CONSTRUCT_MARKS, LEVELS, at_least
from lnnkb.records.wording import show
from lnnkb.render.escape import plain
from lnnkb.render.translation import LANGUAGES, translator
from lnnkb.toolchain.environment import find_packer_python
from lnnkb.triage.reading import signatures_of

__all__ = [
    "ANSWERS",
    "CONSTRUCT_MARKS",
    "FATES",
    "LANGUAGES",
    "LEVELS",
    "MEASURES",
    "Adviser",
    "JudgedCall",
    "Ledger",
    "QueryReport",
    "Settings",
    "Target",
    "Task",
    "TriedCall",
    "answer_words",
    "at_least",
    "build_probe",
    "clauses",
    "cli",
    "code_for",
    "compute",
    "describe_array",
    "describe_calls",
    "describe_value",
    "docs_for",
    "evidence_note",
    "example_command",
    "example_values",
    "family_names",
    "family_page",
    "fate_words",
    "find_packer_python",
    "layer_named",
    "measured_range",
    "note_page",
    "notes_on",
    "op_types_named",
    "operator_page",
    "plain",
    "recorded_names",
    "show",
    "shown_values",
    "signatures_of",
    "spellings",
    "translator",
    "ways_out",
]
