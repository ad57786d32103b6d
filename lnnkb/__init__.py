"""Is this ONNX node supported by LISTENAI's LNN toolchain, and under which conditions?"""

from lnnkb.api import check, check_node, fix, query
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.report import Finding, MemoryUse, NodeResult, OpenCondition, Report
from lnnkb.errors import LnnkbError, ModelError, RecordError, UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.repair.result import Fix
from lnnkb.version import __version__

__all__ = [
    "Finding",
    "Fix",
    "LnnkbError",
    "Matrix",
    "MemoryUse",
    "ModelError",
    "NodeResult",
    "OpenCondition",
    "PackerOptions",
    "RecordError",
    "Report",
    "UsageError",
    "__version__",
    "check",
    "check_node",
    "fix",
    "query",
]
