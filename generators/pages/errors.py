"""The look-up of error messages: the logs' signatures, and what the tools said to each rejecting probe."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.markup import blocks, bullets, code, fenced, heading, labelled, link, page, section, styled, table, text

if TYPE_CHECKING:
    from lnnkb.records.compiled.diagnostic import Diagnostics, Signature
    from lnnkb.records.compiled.operator import Rule

_MOST_RULES = 24
_NUMBER = re.compile(r"\b\d+\b")
_PREAMBLE = re.compile(r"^(refused|fails): (AssertionError in \S+: )?")


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    records: list[Diagnostics] = catalog.matrix.diagnostics
    yield page(
        "troubleshooting/errors.md",
        heading(1, "Error messages"),
        "Search this page for a few words of your message, or let lnnkb read the whole log:",
        fenced("lnnkb triage --log FILE --model MODEL", "sh"),
        f"A message that names a limit is more likely among the {link('refusals', 'troubleshooting/refusals.md')}.",
        *(section(2, text(it.title), *(_signature(catalog, each) for each in it.signatures)) for it in records),
    )
    refusals = _refusals(catalog)
    yield page(
        "troubleshooting/refusals.md",
        heading(1, "Refusals and their rules"),
        f"What Thinker {catalog.release} said to a probe just outside each limit. Names and numbers in your message "
        "will differ. One message can stand for several rules; `lnnkb check` tells which of them your model breaks.",
        section(2, "From the packer", _table(catalog, refusals["pack"])),
        section(2, "From the simulator", _table(catalog, refusals["run"])),
    )


def _signature(catalog: Catalog, signature: Signature) -> str:
    return blocks(
        heading(3, signature.id, signature.id),
        fenced(signature.example),
        text(signature.means),
        bullets(f"**{it.cause}:** {text(it.reason)} Next: {code(it.next)}" for it in signature.causes),
        labelled("Rules", ", ".join(map(catalog.rule_link, signature.rules))),
    )


def _refusals(catalog: Catalog) -> dict[str, dict[str, list[str]]]:
    """By stage and message. Of messages that differ only in their numbers, the first stands for all."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    examples: dict[str, str] = {}
    for operator in catalog.matrix.operators.values():
        rules: list[Rule] = [*operator.claims, *operator.conditions]
        for rule in rules:
            for result in (catalog.rejection(rule, catalog.target(name)) for name in rule.platforms):
                if result and result.outcome in ("refused", "fails", "mismatch"):
                    message = _PREAMBLE.sub("", str(result))
                    found[rule.stage][examples.setdefault(_NUMBER.sub("0", message), message)].append(rule.rule)
    return found


def _table(catalog: Catalog, refusals: dict[str, list[str]]) -> str:
    def rules(ids: list[str]) -> str:
        more = f" and {len(ids) - _MOST_RULES} more" * (len(ids) > _MOST_RULES)
        return ", ".join(catalog.rule_link(it, text(it)) for it in ids[:_MOST_RULES]) + more

    rows = ((code(it), rules(list(dict.fromkeys(refusals[it])))) for it in sorted(refusals, key=str.lower))
    return styled("messages", table(("Message", "Rules"), rows))
