"""Rules for the terminal, for `explain`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from click import style

from lnnkb.engine.findings import evidence_note
from lnnkb.engine.references import docs_for, offline
from lnnkb.engine.target import Target
from lnnkb.render.escape import plain
from lnnkb.render.text import labelled

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition


def rule_facts(rule: Claim | Condition, targets: list[Target]) -> list[dict[str, Any]]:
    """One entry for each group of platforms on which the rule reads the same."""
    entries: dict[tuple[str, ...], dict[str, Any]] = {}
    for target in (target for target in targets if target.covers(rule)):
        fill = target.wording.fill
        entry = {
            "rule": rule.rule,
            "stage": rule.stage,
            "path": getattr(rule, "path", ""),
            "says": fill(rule.says or getattr(rule, "pattern", "")),
            "when": fill(rule.when),
            "test": fill(getattr(rule, "holds", "")),
            "effect": fill(rule.effect),
            "evidence": target.level(rule),
            "evidence_note": evidence_note(rule, target),
            "advice": fill(rule.advice),
            "record": rule.file,
            "docs": docs_for(target.matrix, rule.rule),
        }
        shared = entries.setdefault(tuple(map(str, entry.values())), {**entry, "platforms": []})
        shared["platforms"].append(target.platform.platform)
    return list(entries.values())


def render_rules(entries: list[dict[str, Any]]) -> str:
    def lines(entry: dict[str, Any]) -> Iterator[str]:
        kind = entry["path"] or entry["stage"]
        yield f"{style(plain(entry['rule']), bold=True)} {kind} · {', '.join(entry['platforms'])}"
        details = {
            **{key: entry[key] for key in ("says", "when", "test", "effect")},
            "evidence": f"{entry['evidence_note']} [{entry['evidence']}]",
            "advice": entry["advice"],
            "record": f"matrix/{entry['record']}",
            "page": "".join(entry["docs"][:1]),
            "see": offline(entry["docs"]),
        }
        yield from (labelled(label, text) for label, text in details.items() if text)

    return "\n\n".join("\n".join(lines(entry)) for entry in entries)
