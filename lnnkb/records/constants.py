"""Putting the value of each named constant in the place of its name."""

import re
from collections.abc import Mapping
from typing import Any

from lnnkb.records.models.operator import Constant
from lnnkb.records.part import Part

_NAMED = re.compile(r"\{constants\.(\w+)\}|(?<![\w./])constants\.(\w+)")


def with_constants(value: Any, constants: Mapping[str, Constant]) -> Any:
    """Edits parts in place. An unknown name stays, and is reported when its expression is checked.

    Since this comes first, giving a number a name changes no digest, and so leaves all evidence valid.
    """

    def filled(named: re.Match[str]) -> str:
        constant = constants.get(named[1] or named[2])
        return str(constant.value) if constant else named[0]

    if isinstance(value, str):
        return _NAMED.sub(filled, value) if "constants." in value else value
    if isinstance(value, list):
        return [with_constants(item, constants) for item in value]
    if isinstance(value, dict):
        return {key: with_constants(item, constants) for key, item in value.items()}
    if isinstance(value, Part):
        vars(value).update({name: with_constants(getattr(value, name), constants) for name in value.stated})
    return value
