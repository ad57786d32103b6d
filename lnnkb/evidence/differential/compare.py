"""Judging one drawn case both ways."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from lnnkb.checking import check_model
from lnnkb.engine.report import Report
from lnnkb.engine.settings import Settings
from lnnkb.evidence.differential.draw import Drawing
from lnnkb.evidence.simulate import SimulationResult, simulate
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import Stage
from lnnkb.repair.fixing import fix_model
from lnnkb.toolchain.packer import Packer, PackResult
from lnnkb.toolchain.simulator import IncompleteSimulatorError, Simulator

MEMORY_TOLERANCE = 0.02
Forecast = Literal["supported", "unknown", "blocked"]
_BROKEN_STAGE: dict[str, Stage] = {"fails": "run", "mismatch": "numerics"}


@dataclass(frozen=True)
class Contest:
    case: Drawing
    predicted: Report
    packed: PackResult
    simulated: SimulationResult | None = None
    """None if it did not pack, or no simulator could run it."""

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

    @property
    def forecast(self) -> Forecast:
        """What lnnkb says of the stages after packing."""
        later = (self.predicted.stages["run"], self.predicted.stages["numerics"])
        return "blocked" if "fail" in later else "unknown" if "unknown" in later else "supported"

    @property
    def passed_wrongly(self) -> bool:
        """Whether lnnkb passes a stage that breaks on the simulator."""
        stage = _BROKEN_STAGE.get(self.simulated.outcome) if self.simulated else None
        return stage is not None and self.predicted.stages[stage] == "pass"

    def disagreement(self) -> str | None:
        return self._pack_disagreement() or self._run_disagreement()

    def _run_disagreement(self) -> str | None:
        """After packing, `unknown` is an honest answer, and a defect may well crash where it was said to corrupt."""
        if self.simulated is None:
            return None
        seen = f"the simulator gives {self.simulated.outcome}{self.simulated.detail and f' ({self.simulated.detail})'}"
        rules = ", ".join(dict.fromkeys(it.rule for it in self.predicted.findings if it.severity == "error"))
        if self.passed_wrongly and self.forecast != "blocked":
            return f"lnnkb passes {_BROKEN_STAGE[self.simulated.outcome]}, {seen}"
        if self.forecast == "blocked" and self.simulated.outcome == "matched":
            return f"lnnkb blocks it ({rules}), {seen}"
        return None

    def _pack_disagreement(self) -> str | None:
        rules = ", ".join(dict.fromkeys(it.rule for it in self.predicted.findings if it.stage == "pack"))
        if not self.verdict_agrees:
            actual = "packs it" if self.packed.packed else f"refuses it ({self.packed.reason[:200]})"
            return f"lnnkb says {self.predicted.stages['pack']}{rules and f' ({rules})'}, the packer {actual}"
        if (self.memory_error or 0) > MEMORY_TOLERANCE:
            predicted = self.predicted.memory and self.predicted.memory.share_mem_bytes
            return f"lnnkb plans {predicted} bytes of shared memory, the packer {self.packed.memory['SHARE_MEM']}"
        return None


@dataclass(frozen=True)
class Referee:
    """The real tools of one release, and what to try with each graph."""

    matrix: Matrix
    packer: Packer
    timeout: float
    simulators: Mapping[str, Simulator] = field(default_factory=dict)
    fixes: bool = False
    """Also try what `fix` makes of a graph that is not supported."""
    only_supported: bool = False

    def contests(self, case: Drawing) -> list[Contest]:
        release = self.matrix.release_of_packer(self.packer.digest, self.packer.version)
        settings = Settings(self.matrix, case.platform, release, options=case.options)
        versions = [(case, check_model(case.model, settings))]
        if self.fixes and versions[0][1].verdict != "supported" and (fix := fix_model(case.model, settings)).applied:
            versions.append((replace(case, model=fix.model, options=fix.options, fixed=True), fix.report))
        return [
            self._contest(version, predicted, case)
            for version, predicted in versions
            if predicted.verdict == "supported" or not self.only_supported
        ]

    def _contest(self, case: Drawing, predicted: Report, original: Drawing) -> Contest:
        """A repaired graph must give the values of the original."""
        packed = self.packer.pack(case.model, case.platform, case.options.arguments(), self.timeout)
        if packed.packed and (simulator := self.simulators.get(case.platform)):
            with contextlib.suppress(IncompleteSimulatorError):
                simulated = simulate(original.model, packed, simulator, psram_bytes=predicted.simulator_psram_bytes)
                return Contest(case, predicted, packed, simulated)
        return Contest(case, predicted, packed)
