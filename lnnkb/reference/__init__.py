"""What a quantized graph means, computed in numpy from each operator's definition."""

from importlib import import_module
from pkgutil import iter_modules

from lnnkb.reference import operators
from lnnkb.reference.inputs import random_inputs
from lnnkb.reference.interpreter import Expected, evaluate, expected_outputs
from lnnkb.reference.registry import DEFINITIONS
from lnnkb.reference.values import NoReferenceError, Value

__all__ = ["Expected", "NoReferenceError", "Value", "evaluate", "expected_outputs", "has_reference", "random_inputs"]

for _family in iter_modules(operators.__path__):
    import_module(f"{operators.__name__}.{_family.name}")


def has_reference(op_type: str) -> bool:
    return op_type in DEFINITIONS
