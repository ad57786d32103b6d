"""Linger's records for `explain`, in the form that `render_rules` prints."""

from typing import Any

from lnnkb.engine.references import docs_for
from lnnkb.engine.target import Target
from lnnkb.records.matrix import Matrix


def export_facts(matrix: Matrix, asked: str, targets: list[Target]) -> list[dict[str, Any]] | None:
    """One entry for each variant of a rule such as nn.GRU/broken, or of a construct's rules. None if there is none."""
    name, _, rule_id = asked.strip().lower().partition("/")
    # A name that is also an operator's stands for that, unless a rule of Linger's is named.
    is_operator = not rule_id and name in map(str.lower, matrix.op_types)
    record = next((it for it in matrix.exports if it.name.lower() == name and not is_operator), None)
    conditions = [it for it in record.conditions if rule_id in ("", it.id)] if record else []
    if not (record and conditions):
        return None
    entries = []
    for condition in conditions:
        if not (covered := [target for target in targets if target.covers(condition)]):
            continue
        fill = covered[0].wording.fill
        read = {it: file for file, versions in record.sources.items() for it in versions if it in condition.lingers}
        places = ", ".join(f"{condition.source or file} of Linger {version}" for version, file in read.items())
        entries.append(
            {
                "rule": condition.rule,
                "stage": condition.stage,
                "path": "",
                "says": fill(condition.says),
                "when": fill(condition.when),
                "test": "" if condition.holds == "False" else fill(condition.holds),
                "effect": fill(condition.effect),
                "evidence": "source" if read else "none",
                "evidence_note": f"read from {places}" if read else "not read for any release",
                "advice": fill(condition.advice),
                "record": record.file,
                "docs": docs_for(matrix, condition.rule),
                "platforms": [target.platform.platform for target in covered],
                "linger": condition.lingers,
            }
        )
    return entries
