"""The written form of each record type: a pydantic model, derived from the type's one declaration."""

import ast
import inspect
import sys
from functools import cache, partial
from itertools import pairwise
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, create_model
from typing_extensions import Self

from lnnkb.records.part import REQUIRED, Part, Written, fields_of, once_per_type

_CONFIG = ConfigDict(extra="forbid", strict=True, defer_build=True)


@once_per_type
def written_form(kind: type[Part]) -> TypeAdapter[Any]:
    """Validates a file's data, and gives the record. It also gives the JSON Schema."""
    return TypeAdapter(_as_written(kind, None))


@once_per_type
def _model(kind: type[Part]) -> type[BaseModel]:
    fields: dict[str, Any] = {}
    for name, field in fields_of(kind).items():
        if not field.derived:
            about: dict[str, Any] = {"alias": field.key, "description": _field_docs(field.owner).get(name)}
            fields[name] = _as_written(field.hint, kind), Field(**about, **_default(field.default))
    return create_model(kind.__name__, __config__=_CONFIG, __doc__=kind.__doc__, **fields)


def _default(value: Any) -> dict[str, Any]:
    """Only the schema shows it; a part supplies its own defaults."""
    if value is REQUIRED:
        return {}
    is_plain = all(isinstance(item, str | int | float) for item in (value if isinstance(value, list) else [value]))
    return {"default": value} if is_plain else {"default_factory": tuple}


def _as_written(hint: Any, within: type[Part] | None) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        declared, *marks = arguments
        ways = [mark for mark in marks if isinstance(mark, Written)]
        form = _as_written(next((way.form for way in ways if way.form), declared), within)
        for way in ways:
            form = Annotated[form, Field(pattern=way.pattern)] if way.pattern else form
            form = Annotated[form, AfterValidator(way.read)] if way.read else form
        return form | None if "filled" in marks else form
    if origin in (list, dict, Union, UnionType):
        generic: Any = Union if origin is UnionType else origin
        return generic[tuple(_as_written(argument, within) for argument in arguments)]
    if isinstance(hint, type) and issubclass(hint, Part):
        return Annotated[Self if hint is within else _model(hint), AfterValidator(partial(_part, hint))]
    return hint


def _part(kind: type[Part], model: BaseModel) -> Part:
    part = kind(**{name: getattr(model, name) for name in model.model_fields_set})
    part.check()
    return part


def _field_docs(owner: type) -> dict[str, str]:
    """The string under each field of a class."""
    return {
        ast.unparse(field.target): inspect.cleandoc(text.value.value)
        for field, text in pairwise(_classes(owner.__module__)[owner.__name__].body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr) and isinstance(text.value, ast.Constant)
        if isinstance(text.value.value, str)
    }


@cache
def _classes(module: str) -> dict[str, ast.ClassDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
