"""Judging one drawn case both ways."""

from dataclasses import dataclass

from lnnkb.engine.check import check_model
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Settings
from lnnkb.evidence.differential.draw import Case
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.packer import Packer, PackResult

MEMORY_TOLERANCE = 0.02


@dataclass(frozen=True)
class Comparison:
    case: Case
    predicted: Report
    packed: PackResult

    @property
    def verdict_agrees(self) -> bool:
        """`unknown` never agrees."""
        return self.predicted.stages["pack"] == ("pass" if self.packed.packed else "fail")

    @property
    def memory_error(self) -> float | None:
        """How far the predicted shared memory is off, as a fraction; None if the packer planned none."""
        if not (planned := self.packed.memory.get("SHARE_MEM")):
            return None
        return abs((self.predicted.memory.share_mem_bytes if self.predicted.memory else 0) - planned) / planned

    def disagreement(self) -> str | None:
        rules = ", ".join(dict.fromkeys(it.rule for it in self.predicted.findings if it.stage == "pack"))
        if not self.verdict_agrees:
            actual = "packs it" if self.packed.packed else f"refuses it ({self.packed.reason[:200]})"
            return f"lnnkb says {self.predicted.stages['pack']}{rules and f' ({rules})'}, the packer {actual}"
        if (self.memory_error or 0) > MEMORY_TOLERANCE:
            predicted = self.predicted.memory and self.predicted.memory.share_mem_bytes
            return f"lnnkb plans {predicted} bytes of shared memory, the packer {self.packed.memory['SHARE_MEM']}"
        return None


def compare(case: Case, matrix: Matrix, packer: Packer, timeout: float) -> Comparison:
    predicted = check_model(case.model, Settings(matrix, case.platform, packer.version, options=case.options))
    return Comparison(case, predicted, packer.pack(case.model, case.platform, case.options.arguments(), timeout))
