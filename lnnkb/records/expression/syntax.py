"""Parsing an expression, and refusing everything outside the whitelist."""

import ast
import warnings
from collections.abc import Iterator
from functools import cache

from lnnkb.errors import RecordError

MAX_LENGTH = 2000
MAX_DEPTH = 40
NAMESPACES = ("limits", "constants", "options", "target", "graph")

_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.List, ast.Tuple, ast.Call),
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.GeneratorExp, ast.ListComp, ast.comprehension),
    *(ast.boolop, ast.cmpop, ast.Not, ast.USub, ast.Load, ast.Store, ast.keyword),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
)


class ExpressionError(RecordError):
    pass


@cache
def parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"the expression is longer than {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(" ".join(text.split()), mode="eval").body
    except SyntaxError as error:
        raise ExpressionError(f"not a valid expression: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise ExpressionError("not a valid expression") from None
    _screen(tree, depth=1, loops=0)
    return tree


def _screen(node: ast.AST, depth: int, loops: int) -> None:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"the expression is nested more than {MAX_DEPTH} deep")
    if not isinstance(node, _ALLOWED):
        raise ExpressionError(f"{type(node).__name__} is not part of the expression language")
    if isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str | None):
        raise ExpressionError(f"{node.value!r} is not a number, a text or None")
    if isinstance(node, ast.Call) and not isinstance(node.func, ast.Name):
        raise ExpressionError("only the listed functions can be called")
    if isinstance(node, ast.keyword) and node.arg is None:
        raise ExpressionError("each argument is written out; `**` is not part of the expression language")
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        loops += 1
        target = node.generators[0].target
        names = target.elts if isinstance(target, ast.Tuple) else [target]
        if loops > 2 or len(node.generators) > 1 or not all(isinstance(name, ast.Name) for name in names):
            raise ExpressionError("a loop has one `for` over plain names, and loops nest two deep at most")
    for child in ast.iter_child_nodes(node):
        _screen(child, depth + 1, loops)


def dotted_name(node: ast.AST) -> str | None:
    """`x` or `limits.kernel`, if the node is just that."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in NAMESPACES:
        return f"{node.value.id}.{node.attr}"
    return None


def loop_names(loop: ast.comprehension) -> list[str]:
    return [node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)]


@cache
def operands(text: str) -> tuple[str, ...]:
    """The names and tensor facts that an expression reads, in order."""
    tree = parse(text)
    local = {name for node in ast.walk(tree) if isinstance(node, ast.comprehension) for name in loop_names(node)}

    def walk(node: ast.AST) -> Iterator[str]:
        if name := dotted_name(node):
            yield name
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"
        else:
            for child in (*node.args, *node.keywords) if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
                yield from walk(child)

    return tuple(name for name in dict.fromkeys(walk(tree)) if name.split(".")[0] not in local)


@cache
def clauses(text: str) -> tuple[str, ...]:
    """The parts that an `and` joins, each in one spelling."""
    match tree := parse(text):
        case ast.BoolOp(op=ast.And(), values=parts):
            return tuple(clause for part in parts for clause in clauses(ast.unparse(part)))
    return (ast.unparse(tree),)


def conjunction(written: str | list[str]) -> str:
    """One expression for a list of clauses."""
    if isinstance(written, str):
        return written
    return " and ".join(f"({clause})" if _binds_loosely(clause) else clause for clause in written)


def _binds_loosely(text: str) -> bool:
    try:
        tree = parse(text)
    except ExpressionError:
        return True  # it is reported once the whole is checked
    return isinstance(tree, ast.IfExp) or (isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.Or))
