"""The public way into the records, for tools that present them. Unlike `import lnnkb`, this loads onnx and numpy."""

from lnnkb.cli.main import cli
from lnnkb.engine.findings import evidence_note
from lnnkb.engine.references import docs_for, operator_page
from lnnkb.engine.target import Target
from lnnkb.evidence.probes import build_probe
from lnnkb.records.expression.syntax import operands
from lnnkb.records.expression.vocabulary import GRAPH_FACTS, NODE_FACTS
from lnnkb.records.matrix import version_key
from lnnkb.records.terms import LEVELS, STAGES, at_least
from lnnkb.records.wording import show
from lnnkb.render.escape import plain
from lnnkb.toolchain.environment import find_packer_python

__all__ = [
    "GRAPH_FACTS",
    "LEVELS",
    "NODE_FACTS",
    "STAGES",
    "Target",
    "at_least",
    "build_probe",
    "cli",
    "docs_for",
    "evidence_note",
    "find_packer_python",
    "operands",
    "operator_page",
    "plain",
    "show",
    "version_key",
]
