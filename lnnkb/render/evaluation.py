"""What `evaluate` found, for the terminal and as a page."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

from click import style

from lnnkb.accuracy.evaluation import SIMULATOR, Evaluation
from lnnkb.render.bar_chart import Bar, bar_chart
from lnnkb.render.columns import labelled_rows
from lnnkb.render.elements import element
from lnnkb.render.escape import plain
from lnnkb.render.html import document
from lnnkb.render.table import Table

_HEADINGS = ("Layer", "SNR so far, dB", "")


def text(result: Evaluation) -> str:
    headline = style(_headline(result), fg=None if result.passed else "red", bold=True)
    lines = [f"{plain(result.model)}: {headline}", *labelled_rows(_rows(result))]
    if result.parts_at:
        rows = [
            (layer.name, f"{layer.snr_db:.1f}", "← here" * (layer.name == result.parts_at)) for layer in result.layers
        ]
        lines += ["", *Table(_HEADINGS, rows, _HEADINGS[1:2]).text_lines()]
    return "\n".join(lines)


def page(result: Evaluation) -> str:
    bars = [
        Bar(layer.name, max(layer.snr_db, 0), f"{layer.snr_db:.1f} dB", layer.name == result.parts_at)
        for layer in result.layers
    ]
    parts = (
        element("h1", result.model),
        element("p", _headline(result), class_=f"verdict {'' if result.passed else 'blocked'}"),
        element("ul", *(element("li", element("b", f"{label} "), words) for label, words in _rows(result))),
        bar_chart("Signal-to-noise ratio behind each layer", bars) if bars else None,
    )
    return document(result.model, [element("section", *parts)])


def _headline(result: Evaluation) -> str:
    found = str(result.agreement or "no score") if result.accuracy is None else f"accuracy {result.accuracy:.2%}"
    if result.min_accuracy is not None:
        return f"{found}, {'within' if result.passed else 'below'} the budget of {result.min_accuracy:.2%}"
    return found if result.passed else f"{found}; the float model's function is lost"


def _rows(result: Evaluation) -> Iterator[tuple[str, str]]:
    calls = f" of {result.calls} calls each" * (result.calls > 1)
    variance = (result.accuracy or 0) * (1 - (result.accuracy or 0)) / result.samples
    error = f"; the standard error is {100 * sqrt(variance):.2f} points" if variance else ""
    yield "data:", f"{result.samples} samples{calls} from {result.data}{error}"
    way = "the x86 simulator, which is not the chip" if result.computed_by == SIMULATOR else "the reference arithmetic"
    yield "run in:", f"{way}, for {result.platform}"
    if result.float_accuracy is not None and result.accuracy is not None:
        change = 100 * (result.accuracy - result.float_accuracy)
        yield "float:", f"{result.float_model} has {result.float_accuracy:.2%}, so the change is {change:+.2f} points"
        yield "outputs:", str(result.agreement)
    if result.layers:
        yield (
            "layers:",
            f"the two part at {result.parts_at}" if result.parts_at else "none loses much more than the others",
        )
    yield from (("warning:", warning) for warning in result.warnings)
