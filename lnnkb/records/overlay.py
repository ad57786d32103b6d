"""What a file of an overlay takes over from the bundled file that it replaces.

Other bundled records read that file's named definitions. A copy made before one of them was added must still load.
"""

from typing import Any

_DEFINITIONS = ("attributes", "plans", "let", "limits", "marks")
_SHARED_RULES = ("conditions", "claims")


def with_definitions_of(bundled: dict[str, Any], own: dict[str, Any], kind: str) -> dict[str, Any]:
    merged = dict(own)
    for key in (*_DEFINITIONS, "constants") if kind == "rules" else _DEFINITIONS:
        if isinstance(written := own.get(key, {}), dict) and key in bundled:
            merged[key] = written | {name: value for name, value in bundled[key].items() if name not in written}
    for key in _SHARED_RULES if kind == "rules" else ():
        if isinstance(written := own.get(key, []), list) and key in bundled:
            ids = [rule.get("id") for rule in written if isinstance(rule, dict)]
            merged[key] = [*written, *(rule for rule in bundled[key] if rule["id"] not in ids)]
    return merged
