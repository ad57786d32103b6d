"""Shared memory over the layers, as stacked bars in SVG."""

from collections.abc import Iterator
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from lnnkb.costs.profile import Layer, Peak
from lnnkb.engine.report import MemoryUse
from lnnkb.render.elements import element
from lnnkb.render.table import number, shortened

KINDS = {"parameters": "Parameters", "dma": "DMA buffers", "workspace": "Workspace", "activations": "Activations"}
"""From the bottom of a bar to its top: what never changes comes first."""
_WIDTH, _HEIGHT = 960, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 948, 28, 262
_MOST_BARS, _WIDEST_BAR, _LONGEST_NAME = 200, 56, 56


def _in_use(layer: Layer) -> int:
    return sum((layer.share_mem or {}).values())


def memory_chart(layers: list[Layer], peak: Peak, use: MemoryUse) -> Element:
    steps = [layer for layer in layers if layer.share_mem is not None]
    # In a long model a bar stands for a run of layers, and shows the fullest of them.
    run = ceil(len(steps) / _MOST_BARS)
    bars = [
        max(steps[start : start + run], key=lambda layer: (_in_use(layer), layer.name == peak.layer))
        for start in range(0, len(steps), run)
    ]
    # The chip's size is drawn only where it would not flatten the bars.
    shows_capacity = use.share_mem_capacity <= 2 * use.share_mem_bytes
    ceiling = 1.08 * max(use.share_mem_bytes, use.share_mem_capacity * shows_capacity)
    pitch = (_RIGHT - _LEFT) / len(bars)
    width = min(pitch * 0.82, _WIDEST_BAR)

    def height_of(size: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * size / ceiling, 1)

    def level(size: int, kind: str) -> Element:
        return element("line", x1=_LEFT, x2=_RIGHT, y1=height_of(size), y2=height_of(size), class_=kind)

    def stack(layer: Layer, left: float) -> Iterator[Element]:
        sizes, below = layer.share_mem or {}, 0
        parts = ", ".join(f"{kind} {number(size)}" for kind, size in sizes.items())
        yield element("title", f"{layer.name} ({layer.op_type}): {number(_in_use(layer))} bytes; {parts}")
        for kind in (kind for kind in KINDS if kind in sizes):
            top = height_of(below + sizes[kind])
            tall = round(height_of(below) - top, 1)
            yield element("rect", x=round(left, 1), y=top, width=round(width, 1), height=tall, class_=kind)
            below += sizes[kind]

    described = f"Shared memory by layer. The peak is {peak.bytes} bytes, at {peak.layer}."
    chart = element("svg", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=described)
    for size in _ticks(ceiling):
        chart.extend((level(size, "grid"), _label(number(size), _LEFT - 8, height_of(size) + 4, "end")))
    for index, layer in enumerate(bars):
        middle = _LEFT + pitch * (index + 0.5)
        chart.append(element("g", *stack(layer, middle - width / 2)))
        if layer.name == peak.layer:
            name = shortened(peak.layer, _LONGEST_NAME)
            on_left = middle < (_LEFT + _RIGHT) / 2
            text = f"▲ peak, at {name}" if on_left else f"peak, at {name} ▲"
            chart.append(
                _label(text, middle + (-6 if on_left else 6), _BOTTOM + 16, "start" if on_left else "end", "peak")
            )
    chart.append(level(use.share_mem_bytes, "planned"))
    chart.extend([level(use.share_mem_capacity, "capacity")] * shows_capacity)
    each = f"; each bar shows the largest of {run} layers" if run > 1 else ""
    chart.append(
        _label(f"{len(steps)} layers, in the model's order{each}", (_LEFT + _RIGHT) / 2, _HEIGHT - 4, "middle")
    )
    chart.append(_label("bytes", _LEFT - 8, _TOP - 14, "end"))
    keys = {kind: name for kind, name in KINDS.items() if any(kind in (layer.share_mem or ()) for layer in bars)}
    keys["planned"] = f"Reserved by the plan: {number(use.share_mem_bytes)}"
    keys |= {"capacity": f"Available: {number(use.share_mem_capacity)}"} if shows_capacity else {}
    legend = element("ul", *(element("li", element("i", class_=kind), name) for kind, name in keys.items()))
    return element("figure", element("div", chart, class_="scroll"), element("figcaption", legend))


def _label(text: str, x: float, y: float, anchor: str, kind: str = "axis") -> Element:
    return element("text", text, x=round(x, 1), y=round(y, 1), text_anchor=anchor, class_=kind)


def _ticks(ceiling: float) -> range:
    power = 10 ** max(floor(log10(ceiling / 5)), 0)
    return range(0, int(ceiling) + 1, next(power * step for step in (1, 2, 5, 10) if ceiling / (power * step) <= 5))
