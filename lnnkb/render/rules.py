"""Rules and platforms for the terminal: `explain` and `limits`."""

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
    from lnnkb.records.compiled.operator import Claim, Condition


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
            "fix": entry["advice"],
            "record": f"matrix/{entry['record']}",
            "page": "".join(entry["docs"][:1]),
            "see": offline(entry["docs"]),
        }
        yield from (labelled(label, text) for label, text in details.items() if text)

    return "\n\n".join("\n".join(lines(entry)) for entry in entries)


def platform_facts(target: Target) -> dict[str, Any]:
    platform, known = target.platform, target.wording.known
    operators: dict[str, list[str]] = {}
    bounds = []
    for name in sorted({record.operator for record in target.matrix.op_types.values()}):
        operator = target.record(name)
        for path in dict.fromkeys(str(claim.path) for claim in operator.claims):
            operators.setdefault(path, []).append(name)
        for condition in operator.conditions["loaded"]:
            if condition.max is not None or (condition.one_of and not condition.use):
                says = target.wording.fill(condition.says)
                bounds.append(
                    {"rule": condition.rule, "says": f"{says} ({condition.where})" if condition.where else says}
                )
    return {
        "platform": platform.platform,
        "toolchain": target.release.version,
        "summary": " ".join(platform.summary.split()),
        "share_mem_bytes": platform.share_mem_bytes,
        "psram_bytes": platform.psram_bytes,
        "precisions": platform.precisions,
        "limits": {
            name: {"value": known[f"limits.{name}"], "means": " ".join(limit.means.split())}
            for name, limit in platform.limits.items()
            if f"limits.{name}" in known
        },
        "attribute_limits": bounds,
        "operators": operators,
    }


def render_platform(facts: dict[str, Any]) -> str:
    lines = [
        style(f"{facts['platform']} with Thinker {facts['toolchain']}", bold=True),
        f"  {plain(facts['summary'])}",
        labelled("memory", f"{facts['share_mem_bytes']} bytes shared, {facts['psram_bytes']} bytes PSRAM"),
        labelled("integers", ", ".join(facts["precisions"])),
    ]
    sections = {
        "Single-compute limits": [f"{name:<26}{it['value']:>8}  {it['means']}" for name, it in facts["limits"].items()],
        "Attribute limits": [f"{it['rule']:<36}{it['says']}" for it in facts["attribute_limits"]],
        "Operators": [f"{path}: {', '.join(names)}" for path, names in facts["operators"].items()],
    }
    for title, rows in sections.items():
        lines += ["", style(title, bold=True), *(f"  {plain(row)}" for row in rows)] if rows else []
    return "\n".join(lines)
