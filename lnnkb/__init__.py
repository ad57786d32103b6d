"""Is this ONNX node supported by LISTENAI's LNN toolchain, and under which conditions?"""

from importlib import import_module
from typing import TYPE_CHECKING

from lnnkb.errors import LnnkbError, ModelError, RecordError, UsageError
from lnnkb.version import __version__

if TYPE_CHECKING:
    from lnnkb.api import check, check_node, fix, profile, query
    from lnnkb.costs.profile import Profile
    from lnnkb.engine.options import PackerOptions
    from lnnkb.engine.report import Finding, MemoryUse, NodeResult, OpenCondition, Report
    from lnnkb.engine.settings import Budget
    from lnnkb.records.matrix import Matrix
    from lnnkb.repair.result import Fix

__all__ = [
    "Budget",
    "Finding",
    "Fix",
    "LnnkbError",
    "Matrix",
    "MemoryUse",
    "ModelError",
    "NodeResult",
    "OpenCondition",
    "PackerOptions",
    "Profile",
    "RecordError",
    "Report",
    "UsageError",
    "__version__",
    "check",
    "check_node",
    "fix",
    "profile",
    "query",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Names load on first use, so that the program is ready for a Ctrl-C before it imports the engine."""
        for module in ("lnnkb.engine.report", "lnnkb.api") if name in __all__ else ():
            if found := getattr(import_module(module), name, None):
                return found
        raise AttributeError(f"module 'lnnkb' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
