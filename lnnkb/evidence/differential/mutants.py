"""Damaged models against the packer. lnnkb may call one unknown or unusable; it must not pass one that is refused."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import onnx

from lnnkb.checking import check_model
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.errors import ModelError, UsageError
from lnnkb.evidence.differential.draw import Drawing, draw
from lnnkb.evidence.differential.mutate import mutate
from lnnkb.evidence.probes import build_probe
from lnnkb.graph.protobuf import load_proto
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.packer import Packer

_MOST_DRAWS = 20


@dataclass(frozen=True)
class MutantTrial:
    case: Drawing
    said: str
    """The outcome of the stage `pack`, or `unusable`, or `crash`."""
    packed: bool
    detail: str

    def disagreement(self) -> str | None:
        if self.said == "crash":
            return f"lnnkb crashes ({self.detail})"
        wrong = self.said == "pass" and not self.packed
        return f"lnnkb says pass, the packer refuses it ({self.detail[:200]})" if wrong else None


class Mutants:
    """A third each start from an export, a drawn graph and an operator's example, if lnnkb says that it packs."""

    def __init__(self, matrix: Matrix, release: str, platforms: Sequence[str], exports: Sequence[Path]) -> None:
        self._matrix, self._release, self._platforms = matrix, release, platforms
        self._exports = [(path, platform) for path in exports if (platform := self._packs_for(path))]
        if exports and not self._exports:
            raise UsageError("none of these exports is predicted to pack without options, so none can be mutated")
        self._operators = [name for name, record in matrix.operators.items() if record.example.inputs]

    def _packs_for(self, path: Path) -> str | None:
        try:
            report = check_model(path, Settings(self._matrix, toolchain=self._release))
        except UsageError:  # it states no platform
            return None
        usable = report.stages["pack"] == "pass" and not report.linger and report.platform in self._platforms
        return report.platform if usable else None

    def _said(self, case: Drawing) -> str:
        settings = Settings(self._matrix, case.platform, self._release, options=case.options)
        try:
            report = check_model(case.model, settings)
        except (ModelError, UsageError):
            return "unusable"
        return "unusable" if report.linger else report.stages["pack"]  # no node of Linger's is left

    def _original(self, seed: int, chance: random.Random) -> Drawing:
        if self._exports and seed % 3 == 0:
            path, platform = chance.choice(self._exports)
            model = onnx.ModelProto.FromString(load_proto(path).SerializeToString())
            onnx.load_external_data_for_model(model, str(path.parent))
            return Drawing(seed, path.name, platform, model, PackerOptions())
        if seed % 3 == 1:
            drawn = draw(self._matrix, self._release, chance.randrange(2**31), self._platforms, 0.0, to_run=True)
            return Drawing(seed, drawn.network, drawn.platform, drawn.model, drawn.options)
        operator, platform = chance.choice(self._operators), chance.choice(self._platforms)
        built = build_probe(self._matrix, operator, {}, platform, self._release)
        return Drawing(seed, operator, platform, built.model, built.options)

    def draw(self, seed: int) -> Drawing:
        chance = random.Random(seed)
        for _ in range(_MOST_DRAWS):
            if self._said(original := self._original(seed, chance)) == "pass":
                break
        return mutate(original)

    def trial(self, seed: int, packer: Packer, timeout: float) -> MutantTrial:
        case = self.draw(seed)
        try:
            said = self._said(case)
        except Exception as error:
            return MutantTrial(case, "crash", False, f"{type(error).__name__}: {error}")
        try:
            result = packer.pack(case.model, case.platform, case.options.arguments(), timeout)
        except ModelError as error:
            return MutantTrial(case, said, False, f"it may not be given it: {error}")
        return MutantTrial(case, said, result.packed, result.reason)
