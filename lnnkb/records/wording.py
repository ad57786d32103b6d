"""Filling a record's sentences, for diagnostics and pages alike."""

from __future__ import annotations

import contextlib
import re
from typing import TYPE_CHECKING, Any

from lnnkb.records.expression.evaluate import Unknown, evaluate

if TYPE_CHECKING:
    from lnnkb.records.models.base import Probe
    from lnnkb.records.models.platform import Platform

PLACEHOLDER = re.compile(r"\{((?:limits|target)\.\w+)\}")
# What the letters under an example's `sizes` stand for.
_SIZES = {
    **dict.fromkeys("NB", "a batch of {}"),
    **{"C": "{} input channels", "H": "a height of {}", "W": "a width of {}", "L": "a length of {}"},
    **{"T": "{} time steps", "F": "{} features", "R": "{} rows", "K": "{} input features", "M": "{} outputs"},
}


class NamedFacts:
    """Values by their names, with no node or tensor behind them."""

    def __init__(self, known: dict[str, Any]) -> None:
        self.known = known

    def get(self, name: str) -> Any:
        if name not in self.known:
            raise Unknown(name)
        return self.known[name]

    def member(self, tensor: Any, fact: str) -> Any:
        raise Unknown(fact)

    def has(self, attribute: str) -> bool:
        raise Unknown(attribute)


class PlatformFacts(NamedFacts):
    """The facts that need no node: `limits.*` and `target.*`."""

    def __init__(self, platform: Platform, release: str) -> None:
        platform, own = platform.on(release), platform.constants.get(release, {})
        self.known = {
            "target.name": platform.platform,
            "target.family": platform.like or platform.platform,
            "target.spelling": platform.spelling,
            "target.share_mem_bytes": platform.share_mem_bytes,
            "target.psram_bytes": platform.psram_bytes,
        }
        for name, limit in platform.limits.items():
            if case := next((case for case in limit.value if release in case.releases), None):
                self.known[f"limits.{name}"] = own[name] if name in own else evaluate(case.value, self)

    def fill(self, sentence: str) -> str:
        return PLACEHOLDER.sub(lambda match: str(self.known.get(match[1], "its limit")), " ".join(sentence.split()))


def show(value: Any) -> str:
    """A value as an engineer writes it: 7x7, [1, 0, 1, 0], 32."""
    if value is None:
        return "missing"
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, list | tuple | memoryview):
        items = [show(item) for item in value[:8]] + (["..."] if len(value) > 8 else [])
        is_size = len(value) == 2 and all(isinstance(item, int) and item > 0 for item in value)
        return "x".join(items) if is_size else f"[{', '.join(items)}]"
    return str(getattr(value, "name", value))


def probe_difference(probe: Probe, twin: Probe | None, facts: PlatformFacts | None = None) -> str:
    """What sets a probe apart from its twin, in a few words that begin with "with"."""

    def describe(key: str, value: Any) -> str:
        if isinstance(value, str) and value.startswith("="):
            value = value[1:]
            with contextlib.suppress(Unknown):
                value = evaluate(value, facts) if facts else value
        if key in ("before", "after"):
            steps = [step.get("op") if isinstance(step, dict) else step for step in value]
            return f"{', '.join(map(str, steps))} {key} the node"
        if key in _SIZES and isinstance(value, int):
            return _SIZES[key].format(value)
        return str(value) if key == "options" else f"no {key}" if value is None else f"{key}={show(value)}"

    parts = [describe(key, value) for key, value in probe.items() if (twin or {}).get(key, ...) != value]
    return f"with {' and '.join(parts)}" if 0 < sum(map(len, parts)) < 80 else ""
