"""What the vendor's tools said to the rejecting probes, on any release."""

import re
import zlib
from collections import defaultdict
from functools import lru_cache

from generators.catalog import Catalog
from lnnkb.inspection import at_least

ERRORS, REFUSALS = "troubleshooting/errors.md", "troubleshooting/refusals.md"
_NUMBER = re.compile(r"\b\d+\b")
_PREAMBLE = re.compile(r"^(refused|fails): (AssertionError in \S+: )?")


@lru_cache(maxsize=1)
def refusals(catalog: Catalog) -> dict[str, dict[str, list[str]]]:
    """The rules, by outcome and message. Of messages that differ only in their numbers, the first stands for all."""
    found: dict[str, dict[str, dict[str, None]]] = {"refused": defaultdict(dict), "fails": defaultdict(dict)}
    examples: dict[str, tuple[str, str]] = {}
    for operator in catalog.matrix.operators.values():
        for rule in (*operator.claims, *operator.conditions):
            for target in catalog.targets(rule):
                seen = catalog.rejection(rule, target) if at_least(target.level(rule), "packed") else None
                if seen and seen.outcome in found:
                    message = _PREAMBLE.sub("", str(seen))
                    outcome, first = examples.setdefault(_NUMBER.sub("0", message), (seen.outcome, message))
                    found[outcome][first][rule.rule] = None
    return {outcome: {message: [*rules] for message, rules in some.items()} for outcome, some in found.items()}


def message_anchor(message: str) -> str:
    return f"m{zlib.crc32(message.encode()):08x}"
