"""The look-up of error messages: the logs' signatures, and what the tools said to each rejecting probe."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from generators.catalog import Catalog
from generators.forms import log_form
from generators.markup import blocks, bullets, code, fenced, heading, labelled, link, page, section, styled, table, text
from generators.messages import ERRORS, REFUSALS, message_anchor, refusals

if TYPE_CHECKING:
    from lnnkb.records.models.diagnostic import Diagnostics, Signature

_MOST_RULES = 24


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    records: list[Diagnostics] = catalog.matrix.diagnostics
    yield page(
        ERRORS,
        heading(1, "Error messages"),
        log_form(catalog),
        "With the model too, the command line names the node:",
        fenced("lnnkb triage --log FILE --model MODEL", "sh"),
        f"A message that names a limit is more likely among the {link('refusals', 'troubleshooting/refusals.md')}.",
        *(section(2, text(it.title), *(_signature(catalog, each) for each in it.signatures)) for it in records),
    )
    found = refusals(catalog)
    yield page(
        REFUSALS,
        heading(1, "Refusals and their rules"),
        "What the measured releases said to a probe just outside each limit. Names and numbers in your message "
        "will differ. One message can stand for several rules; `lnnkb check` tells which of them your model breaks.",
        section(2, "From the packer", _table(catalog, found["refused"])),
        section(2, "From the simulator", _table(catalog, found["fails"])),
    )


def _signature(catalog: Catalog, signature: Signature) -> str:
    return blocks(
        heading(3, signature.id, signature.id),
        fenced(signature.example),
        text(signature.means),
        bullets(f"**{it.cause}:** {text(it.reason)} Next: {code(it.next)}" for it in signature.causes),
        labelled("Rules", ", ".join(map(catalog.rule_link, signature.rules))),
    )


def _table(catalog: Catalog, messages: dict[str, list[str]]) -> str:
    def rules(ids: list[str]) -> str:
        more = f" and {len(ids) - _MOST_RULES} more" * (len(ids) > _MOST_RULES)
        return ", ".join(catalog.rule_link(it, text(it)) for it in ids[:_MOST_RULES]) + more

    rows = (
        (f'<span id="{message_anchor(message)}"></span>{code(message)}', rules(messages[message]))
        for message in sorted(messages, key=str.lower)
    )
    return styled("messages", table(("Message", "Rules"), rows))
