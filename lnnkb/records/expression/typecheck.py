"""Checking an expression's names and types when a record is loaded."""

import ast
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from lnnkb.records.expression.functions import FUNCTIONS, SPECIAL_FORMS
from lnnkb.records.expression.plans import PLANS, PlanSignature, called_plan
from lnnkb.records.expression.syntax import ExpressionError, dotted_name, loop_names, parse
from lnnkb.records.expression.vocabulary import TENSOR_FACTS, Type

Names = Mapping[str, Type]


def check_expression(text: str, names: Names, expected: Type = "any") -> Type:
    return _expect(parse(text), names, expected)


def plan_fields(text: str) -> Names:
    """The fields of the plan that an expression makes."""
    plan = called_plan(parse(text))
    if not plan or not plan.fields:
        raise ExpressionError("a plan is one call of a plan function that gives named values")
    return plan.fields


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def _expect(node: ast.expr, names: Names, *allowed: Type) -> Type:
    return _require(node, _type(node, names), *allowed)


def _require(node: ast.expr, found: Type, *allowed: Type) -> Type:
    if "any" not in (found, *allowed) and found not in allowed:
        raise ExpressionError(f"`{ast.unparse(node)}` is a {found}, where a {' or '.join(allowed)} is needed")
    return found


def _type(node: ast.expr, names: Names) -> Type:
    if name := dotted_name(node):
        if name not in names:
            raise ExpressionError(f"unknown name {name!r}{did_you_mean(name, names)}")
        return names[name]
    match node:
        case ast.Constant(value=value):
            kinds: dict[type, Type] = {bool: "bool", int: "number", float: "number", str: "text"}
            return kinds.get(type(value), "any")
        case ast.Attribute(value=owner, attr=fact):
            if (found := _type(owner, names)) == "plan":
                return _field_type(owner, fact, names)
            _require(owner, found, "tensor")
            if fact not in TENSOR_FACTS:
                raise ExpressionError(f"a tensor has no {fact!r}{did_you_mean(fact, TENSOR_FACTS)}")
            return TENSOR_FACTS[fact][0]
        case ast.Subscript(value=items, slice=index):
            _expect(items, names, "list")
            for bound in (index.lower, index.upper, index.step) if isinstance(index, ast.Slice) else (index,):
                if bound:
                    _expect(bound, names, "number")
            return "list" if isinstance(index, ast.Slice) else "any"
        case ast.List(elts=items) | ast.Tuple(elts=items):
            for item in items:
                _type(item, names)
            return "list"
        case ast.BoolOp(values=parts):
            for part in parts:
                _expect(part, names, "bool")
            return "bool"
        case ast.UnaryOp(op=op, operand=operand):
            return _expect(operand, names, "bool" if isinstance(op, ast.Not) else "number")
        case ast.BinOp(left=left, op=op, right=right):
            allowed: tuple[Type, ...] = ("number", "list") if isinstance(op, ast.Add) else ("number",)
            first = _expect(left, names, *allowed)
            return _expect(right, names, *(allowed if first == "any" else (first,)))
        case ast.Compare():
            _check_comparison(node, names)
            return "bool"
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            _expect(test, names, "bool")
            return kind if (kind := _type(body, names)) == _type(otherwise, names) else "any"
        case ast.GeneratorExp(elt=item, generators=[loop]) | ast.ListComp(elt=item, generators=[loop]):
            _expect(loop.iter, names, "list")
            inner: dict[str, Type] = {**names, **dict.fromkeys(loop_names(loop), "any")}
            for test in loop.ifs:
                _expect(test, inner, "bool")
            _type(item, inner)
            return "list"
        case ast.Call(func=ast.Name(id=function)):
            if plan := called_plan(node):
                return _plan_type(function, plan, node, names)
            return _call_type(function, node, names)
    raise ExpressionError(f"`{ast.unparse(node)}` is not part of the expression language")


def _check_comparison(node: ast.Compare, names: Names) -> None:
    for left, op, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False):
        if isinstance(op, ast.In | ast.NotIn):
            _type(left, names)
            _expect(right, names, "list")
        elif isinstance(op, ast.Is | ast.IsNot) and ast.unparse(right) != "None":
            raise ExpressionError("`is` compares with None only")
        elif isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            _expect(left, names, "number")
            _expect(right, names, "number")
        else:
            _expect(right, names, _type(left, names))


def _field_type(owner: ast.expr, field: str, names: Names) -> Type:
    """A named plan's fields are among the names, as `plan.field`."""
    if plan := called_plan(owner):
        fields = plan.fields
    else:
        prefix = f"{dotted_name(owner)}."
        fields = {name.removeprefix(prefix): kind for name, kind in names.items() if name.startswith(prefix)}
    if field not in fields:
        raise ExpressionError(f"this plan has no {field!r}{did_you_mean(field, fields)}")
    return fields[field]


def _plan_type(function: str, plan: PlanSignature, call: ast.Call, names: Names) -> Type:
    if call.args:
        raise ExpressionError(f"{function}() takes its arguments by name: {', '.join(plan.parameters)}")
    given: list[str] = []
    for keyword in call.keywords:
        name = str(keyword.arg)
        if name not in plan.parameters:
            raise ExpressionError(f"{function}() takes no {name!r}{did_you_mean(name, plan.parameters)}")
        if name in given:
            raise ExpressionError(f"{function}() is given {name!r} twice")
        _expect(keyword.value, names, plan.parameters[name])
        given.append(name)
    if missing := [name for name in plan.required if name not in given]:
        raise ExpressionError(f"{function}() needs {', '.join(missing)}")
    return plan.result


def _call_type(function: str, call: ast.Call, names: Names) -> Type:
    if function not in FUNCTIONS and function not in SPECIAL_FORMS:
        known = [*FUNCTIONS, *SPECIAL_FORMS, *PLANS]
        raise ExpressionError(f"unknown function {function!r}{did_you_mean(function, known)}")
    if call.keywords:
        raise ExpressionError(f"{function}() takes no named arguments")
    arguments = call.args
    fewest, most = FUNCTIONS[function][2:] if function in FUNCTIONS else (1, 1)
    if not fewest <= len(arguments) <= most:
        raise ExpressionError(f"{function}() does not take {len(arguments)} arguments")
    if function == "has" and not (isinstance(arguments[0], ast.Constant) and arguments[0].value in names):
        raise ExpressionError("has() takes the quoted name of a declared attribute")
    for argument in arguments:
        _expect(argument, names, "list" if function in ("all", "any") else "any")
    return "bool" if function in SPECIAL_FORMS else FUNCTIONS[function][1]
