"""What `quantize` returns."""

from __future__ import annotations

import copy
import hashlib
import os
import warnings
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from click import unstyle

from lnnkb.accuracy.agreement import Agreement
from lnnkb.accuracy.layers import LayerNoise, worst_of
from lnnkb.checking import examine
from lnnkb.engine.report import FORMAT_VERSION, Report, as_json
from lnnkb.engine.settings import Settings
from lnnkb.errors import ModelError, UsageError
from lnnkb.files import real_path, write_atomically
from lnnkb.graph.ports import store_states
from lnnkb.graph.provenance import store_loss
from lnnkb.graph.reader import read_graph
from lnnkb.render import quantized as render
from lnnkb.render.progress import progress_bar
from lnnkb.torch.quantization import measuring, vendor
from lnnkb.torch.quantization.samples import Samples
from lnnkb.torch.quantization.twin import Twin
from lnnkb.torch.result import Adapted, Change, ModuleReport

if TYPE_CHECKING:
    from onnx import ModelProto


class Quantized:
    """Its figures are taken again whenever `model` has changed."""

    def __init__(
        self, model: vendor.Driven, adapted: Adapted, twin: Twin, samples: Samples, settings: Settings
    ) -> None:
        self.model = model
        """Linger's module, which can be fine-tuned."""
        self.changes: list[Change] = adapted.changes
        """What `adapt` changed."""
        self.notes: list[str] = list(adapted.notes)
        self.samples, self.held_out = samples.count, samples.held_out
        self._state = _State(_digest(model), model, twin, samples, settings, _digest(model, weights_only=True))

    @property
    def _current(self) -> _State:
        if (digest := _digest(self.model)) != (old := self._state).digest or self.model is not old.source:
            self._state = _State(digest, self.model, old.twin, old.samples, old.settings, old.calibrated_weights)
        return self._state

    @property
    def agreement(self) -> Agreement:
        """With the float model, on the samples that calibration did not see."""
        return self._current.agreement

    @property
    def layers(self) -> list[LayerNoise]:
        """In the order of the forward pass."""
        return self._current.layers

    @property
    def worst(self) -> list[LayerNoise]:
        """The three layers that add most noise to the outputs."""
        return worst_of(self.layers)

    @property
    def report(self) -> ModuleReport:
        """On the export, before `lnnkb fix`."""
        return self._current.report

    def export(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes Linger's export at the example's size. To replace any file but an earlier one needs `force`."""
        path, state = Path(path), self._current
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is no regular file; name the file to write")
        if path.exists() and path.stat().st_size and not force and not _is_earlier_export(path):
            raise UsageError(f"{path} exists and is no export of quantize; name another file, or pass force=True")
        try:
            write_atomically(real_path(path), state.proto.SerializeToString())
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        if state.is_lost:
            warnings.warn(f"{path} has lost the model's function ({state.agreement}); print the result", stacklevel=2)

    def to_json(self) -> dict[str, Any]:
        names = ("samples", "held_out", "agreement", "layers", "changes", "notes")
        shown = {name: as_json(getattr(self, name)) for name in names}
        return {"format_version": FORMAT_VERSION, **shown, "report": self.report.to_json()}

    def to_html(self) -> str:
        """A page that needs no other file."""
        return render.page(self._summary())

    def __str__(self) -> str:
        return unstyle(render.text(self._summary()))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return render.html(self._summary())

    def _summary(self) -> render.Summary:
        report: Report | str
        try:
            report = self.report
        except ModelError as error:
            report = str(error)
        figures = self.samples, self.held_out, self.agreement, self.layers
        return render.Summary(type(self.model).__name__, *figures, self.changes, self.notes, report)


@dataclass
class _State:
    """What follows from one set of weights and scales."""

    digest: bytes
    source: vendor.Driven
    twin: Twin
    samples: Samples
    settings: Settings
    calibrated_weights: bytes

    @cached_property
    def model(self) -> vendor.Driven:
        """A copy, so that measuring leaves the user's on its device and in its mode."""
        own = copy.deepcopy(self.source).cpu()
        with vendor.repeatably():
            vendor.settle(own, self.samples.interface)
        return own

    @cached_property
    def agreement(self) -> Agreement:
        with progress_bar("Comparing with float", len(self.samples.test)) as advance, vendor.repeatably():
            return measuring.measure_agreement(self.model, self.samples, advance)

    @cached_property
    def layers(self) -> list[LayerNoise]:
        with progress_bar("Measuring the layers", len(self.samples.test)) as advance, vendor.repeatably():
            return measuring.measure_layers(self.model, self.twin, self.samples, advance)

    @property
    def is_lost(self) -> bool:
        """A model that was trained further may have left the float one for the better."""
        return _digest(self.source, weights_only=True) == self.calibrated_weights and self.agreement.lost

    @cached_property
    def proto(self) -> ModelProto:
        interface = self.samples.interface
        proto = vendor.export(self.model, interface)
        store_states(
            proto, {interface.input_names[fed]: interface.output_names[kept] for fed, kept in interface.states.items()}
        )
        store_loss(proto, str(self.agreement) if self.is_lost else "")
        return proto

    @cached_property
    def report(self) -> ModuleReport:
        plain = examine(read_graph(self.proto), type(self.source).__name__, self.settings).report
        return ModuleReport(**{field.name: getattr(plain, field.name) for field in fields(Report)})


def _digest(model: torch.nn.Module, *, weights_only: bool = False) -> bytes:
    digest = hashlib.sha256()
    for tensor in model.parameters() if weights_only else model.state_dict().values():
        digest.update(tensor.detach().cpu().numpy().tobytes())
    return digest.digest()


def _is_earlier_export(path: Path) -> bool:
    try:
        return read_graph(path).loss is not None
    except ModelError:
        return False
