"""Where a quantized module's accuracy goes, for a terminal, a notebook and a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, tostring

from click import style

from lnnkb.accuracy.agreement import Agreement
from lnnkb.accuracy.layers import LayerNoise, worst_of
from lnnkb.engine.report import Report
from lnnkb.engine.steps import Change
from lnnkb.render import adaptations
from lnnkb.render import text as report_text
from lnnkb.render.bar_chart import Bar, bar_chart
from lnnkb.render.columns import labelled_rows
from lnnkb.render.elements import element
from lnnkb.render.escape import plain
from lnnkb.render.html import document
from lnnkb.render.table import Table

_MOST_ROWS, _AMPLE_DB = 40, 25
_HEADINGS = ("Layer", "Share of the noise", "SNR, dB", "Saturated", "Scale")
_WORST = "The layers that lose most"


@dataclass(frozen=True)
class Summary:
    name: str
    samples: int
    held_out: int
    agreement: Agreement
    layers: list[LayerNoise]
    changes: list[Change]
    notes: list[str]
    report: Report | str
    """On the export, or why there is none."""


def text(quantized: Summary) -> str:
    shown = sorted(quantized.layers, key=lambda layer: -layer.share)[:_MOST_ROWS]
    rows = [(layer.name, *_figures(layer)) for layer in quantized.layers if layer in shown]
    left_out = len(quantized.layers) - len(shown)
    lines = [style(_headline(quantized), bold=True), "", *Table(_HEADINGS, rows, _HEADINGS[1:]).text_lines()]
    lines += [f"{left_out} layers with less noise are in .layers."] if left_out else []
    lines += ["", style(f"{_WORST}:", bold=True)]
    lines += labelled_rows((layer.name, layer.next_step) for layer in worst_of(quantized.layers))
    lines += ["", *map(plain, _notes(quantized))]
    report = quantized.report
    return "\n".join([*lines, "", plain(report) if isinstance(report, str) else report_text.render([report])])


def html(quantized: Summary) -> str:
    return tostring(element("div", *_parts(quantized)), "unicode", method="html")


def page(quantized: Summary) -> str:
    return document(quantized.name, [element("section", element("h1", quantized.name), *_parts(quantized))])


def _parts(quantized: Summary) -> Iterator[Element]:
    worst = worst_of(quantized.layers)
    bars = [
        Bar(layer.name, layer.share, "{} · {} dB · {} saturated · scale {}".format(*_figures(layer)), layer in worst)
        for layer in quantized.layers
    ]
    yield element("p", element("b", _headline(quantized)))
    yield bar_chart("Each layer's share of the noise at the outputs", bars)
    yield element("p", element("b", _WORST))
    yield element("ul", *(element("li", element("code", layer.name), f": {layer.next_step}") for layer in worst))
    yield from (element("p", note) for note in _notes(quantized))
    report = quantized.report
    yield from [element("p", report)] if isinstance(report, str) else adaptations.report_parts(report)


def _headline(quantized: Summary) -> str:
    unseen = quantized.held_out
    basis = (
        f"{unseen} samples that calibration did not see" if unseen else f"all {quantized.samples} samples of the data"
    )
    verdict = " The function is lost." * quantized.agreement.lost
    return f"Against float: {quantized.agreement}, on {basis}.{verdict}"


def _figures(layer: LayerNoise) -> tuple[str, ...]:
    return f"{layer.share:.1%}", f"{layer.snr_db:.1f}", f"{layer.saturated:.2%}", f"{layer.scale:g}"


def _notes(quantized: Summary) -> Iterator[str]:
    if names := list(dict.fromkeys(change.adaptation for change in quantized.changes)):
        substitutes = any(change.needs_retraining for change in quantized.changes)
        yield f"Adapted by {', '.join(names)}.{' Substitutions changed the function, so fine-tune.' * substitutes}"
    yield from (f"Left: {note}" for note in quantized.notes)
    if quantized.agreement.lost:
        yield "Next: take the steps for these layers, and quantize again."
        return
    if quantized.agreement.snr_db >= _AMPLE_DB:
        yield "Little is lost, so take the steps for these layers only if your test set shows a need."
    yield "Next: export it, run `lnnkb fix` on the export, and `lnnkb evaluate` on your test set."
