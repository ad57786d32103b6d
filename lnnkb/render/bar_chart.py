"""A bar for each layer, in SVG that needs no style sheet and so shows in a notebook too."""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lnnkb.render.elements import element
from lnnkb.render.table import shortened

_WIDTH, _NAMES, _FIGURES, _PITCH, _LONGEST_NAME = 900, 270, 330, 20, 40
_PLAIN, _MARKED = "#4c78a8", "#e45756"


class Bar(NamedTuple):
    name: str
    length: float
    figures: str
    marked: bool


def bar_chart(title: str, bars: Sequence[Bar]) -> Element:
    unit = (_WIDTH - _NAMES - _FIGURES) / (max((bar.length for bar in bars), default=0) or 1)
    size = f"0 0 {_WIDTH} {_PITCH * (len(bars) + 1.5):g}"
    style = f"max-width: {_WIDTH}px; font: 12px sans-serif"
    chart = element("svg", viewBox=size, role="img", aria_label=title, style=style, fill="currentColor")
    chart.append(element("text", title, x=_NAMES, y=14, font_weight="bold"))
    for row, bar in enumerate(bars, 1):
        top, width = row * _PITCH + 4, round(max(bar.length * unit, 1), 1)
        parts = (
            element("title", bar.name),
            element("text", shortened(bar.name, _LONGEST_NAME), x=_NAMES - 8, y=top + 12, text_anchor="end"),
            element("rect", x=_NAMES, y=top, width=width, height=_PITCH - 5, fill=_MARKED if bar.marked else _PLAIN),
            element("text", bar.figures, x=_NAMES + width + 6, y=top + 12),
        )
        chart.append(element("g", *parts))
    return chart
