"""Shared memory over the layers, as stacked bars in SVG."""

from collections.abc import Iterator
from math import ceil, floor, log10
from xml.etree.ElementTree import Element

from lnnkb.costs.profile import Layer, Peak
from lnnkb.engine.report import MemoryUse
from lnnkb.render.elements import element
from lnnkb.render.table import number

KINDS = {"parameters": "Parameters", "dma": "DMA buffers", "workspace": "Workspace", "activations": "Activations"}
"""From the bottom of a bar to its top: what never changes comes first."""
_HEIGHT, _TOP, _BOTTOM = 282, 28, 262
"""In pixels. Widths are percentages, so that the chart fits any screen and its text keeps its size."""
_MOST_BARS, _WIDEST_BAR = 200, 6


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
    levels = {"planned": ("Reserved by the plan", use.share_mem_bytes)}
    levels |= {} if use.share_mem_budget is None else {"budget": ("Budget", use.share_mem_budget)}
    if use.share_mem_capacity <= 2 * max(size for _, size in levels.values()):
        levels["capacity"] = ("Available", use.share_mem_capacity)
    ceiling = 1.08 * max(size for _, size in levels.values())
    pitch = 100 / len(bars)
    width = min(pitch * 0.82, _WIDEST_BAR)

    def height_of(size: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * size / ceiling, 1)

    def level(size: int, kind: str) -> Element:
        return element("line", x1=0, x2="100%", y1=height_of(size), y2=height_of(size), class_=kind)

    def stack(layer: Layer, left: float) -> Iterator[Element]:
        sizes, below = layer.share_mem or {}, 0
        parts = ", ".join(f"{kind} {number(size)}" for kind, size in sizes.items())
        yield element("title", f"{layer.name} ({layer.op_type}): {number(_in_use(layer))} bytes; {parts}")
        for kind in (kind for kind in KINDS if kind in sizes):
            top = height_of(below + sizes[kind])
            tall = round(height_of(below) - top, 1)
            yield element("rect", x=f"{left:.2f}%", y=top, width=f"{width:.2f}%", height=tall, class_=kind)
            below += sizes[kind]

    described = f"Shared memory by layer. The peak is {peak.bytes} bytes, at {peak.layer}."
    chart = element("svg", height=_HEIGHT, class_="memory", role="img", aria_label=described)
    for size in _ticks(ceiling):
        chart.extend((level(size, "grid"), _label(number(size), -2, height_of(size) + 4, "end")))
    for index, layer in enumerate(bars):
        middle = pitch * (index + 0.5)
        chart.append(element("g", *stack(layer, middle - width / 2)))
        if layer.name == peak.layer:
            chart.append(_label("▲", middle, _BOTTOM + 14, "middle", "peak"))
    chart.extend(level(size, kind) for kind, (_, size) in levels.items())
    chart.append(_label("bytes", -2, _TOP - 14, "end"))
    keys = {kind: name for kind, name in KINDS.items() if any(kind in (layer.share_mem or ()) for layer in bars)}
    keys |= {kind: f"{name}: {number(size)}" for kind, (name, size) in levels.items()}
    legend = element("ul", *(element("li", element("i", class_=kind), name) for kind, name in keys.items()))
    each = f"; each bar shows the largest of {run} layers" if run > 1 else ""
    axis = element("p", f"{len(steps)} layers, in the model's order{each}; ▲ marks the peak", class_="aside")
    return element("figure", chart, element("figcaption", axis, legend))


def _label(text: str, percent: float, y: float, anchor: str, kind: str = "axis") -> Element:
    return element("text", text, x=f"{percent:.2f}%", y=round(y, 1), text_anchor=anchor, class_=kind)


def _ticks(ceiling: float) -> range:
    power = 10 ** max(floor(log10(ceiling / 5)), 0)
    return range(0, int(ceiling) + 1, next(power * step for step in (1, 2, 5, 10) if ceiling / (power * step) <= 5))
