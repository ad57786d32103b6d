"""Running probes through the real toolchain."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from lnnkb.errors import LnnkbError, ToolchainError
from lnnkb.evidence.examine import Examiner, Measurement, Specimen, grown, shapes_text
from lnnkb.evidence.jobs import Job
from lnnkb.evidence.simulate import simulate
from lnnkb.records.identity import ProbeRef
from lnnkb.records.models.evidence import Observation, ToolIdentity
from lnnkb.records.terms import Stage
from lnnkb.toolchain.identity import simulator_identity
from lnnkb.toolchain.package import read_interface
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.simulator import IncompleteSimulatorError, Simulator

_HANG_SECONDS = 10.0
"""A probe packs in well under a second, so this is enough to show a hang that a record claims."""


class Bench:
    """The real tools of one release. A probe that several rules share is run once."""

    def __init__(self, examiner: Examiner, packer: Packer, simulators: Mapping[str, Simulator], timeout: float) -> None:
        self.examiner, self.packer, self.simulators, self.timeout = examiner, packer, simulators, timeout
        self.observed: dict[tuple[str, str, str], Observation] = {}
        """By probe id, release and platform. What is in it is not run again."""

    def can_run(self, job: Job) -> bool:
        known = all((ref.id, job.release, job.platform) in self.observed for ref in job.probes)
        return known or job.stage == "pack" or job.platform in self.simulators

    def identities(self, release: str) -> list[ToolIdentity]:
        packer = self.packer
        simulators = {name: simulator_identity(tool.folder) for name, tool in self.simulators.items()}
        return [
            ToolIdentity(release=release, tool="tpacker", states=packer.version or "", digest=packer.digest),
            *(
                ToolIdentity(release=release, tool="simulator", platform=name, states=states, digest=digest)
                for name, (states, digest) in simulators.items()
            ),
        ]

    def measure(self, job: Job) -> Measurement:
        try:
            seen = [self._observe(job, ref) for ref in job.probes]
            if None in seen:
                return Measurement(job, [], lacks="lnnkb passes their probes at no size")
            return self.examiner.examine(job, list(filter(None, seen)))
        except IncompleteSimulatorError as error:
            if job.rule.rule.partition("/")[0] in self.examiner.matrix.platforms[job.platform].needs_library:
                return Measurement(job, [], lacks=str(error))
            return Measurement(job, [], mistakes=[str(error)])
        except ToolchainError:
            raise
        except LnnkbError as error:
            return Measurement(job, [], mistakes=[f"a probe is unusable: {error}"])

    def _observe(self, job: Job, ref: ProbeRef) -> Observation | None:
        if (key := (ref.id, job.release, job.platform)) not in self.observed:
            hangs = job.rule.refusal == "timeout" and ref.side == "reject"
            timeout = min(self.timeout, _HANG_SECONDS) if hangs else self.timeout
            size = self.examiner.grow(job, ref) if job.grows else None
            if job.grows and not size:
                return None
            specimen = self.examiner.specimen(job, grown(ref, size))
            seen = self.run(specimen, job.platform, job.stage, timeout)
            sizes = specimen.sizes if seen.outcome in ("matched", "ran") else ""
            self.observed[key] = replace(seen, grown=size, sizes=sizes)
        return self.observed[key]

    def run(self, specimen: Specimen, platform: str, stage: Stage, timeout: float) -> Observation:
        packed = self.packer.pack(specimen.model, platform, specimen.options.arguments(), timeout)
        planned = packed.memory.get("SHARE_MEM")
        if not packed.packed or packed.package is None:
            return Observation("refused", packed.reason, planned)
        outputs = shapes_text(port.shape for port in read_interface(packed.package).outputs)
        if stage == "pack":
            return Observation("packed", packed.reason, planned, outputs)
        psram_bytes = specimen.predicted.simulator_psram_bytes
        ran = simulate(specimen.original, packed, self.simulators[platform], psram_bytes=psram_bytes)
        return Observation(ran.outcome, ran.detail, planned, outputs)
