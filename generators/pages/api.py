"""The Python API reference, from the package's own signatures and docstrings."""

import ast
import dataclasses
import inspect
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent
from typing import Any

import lnnkb
from generators.catalog import Catalog
from generators.markup import blocks, code, fenced, heading, page, table, text

_EXAMPLE = """
import lnnkb

report = lnnkb.check("examples/resnet_stem.onnx")
for finding in report.errors("pack"):
    print(finding.rule, finding.node, finding.advice)
"""


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    members = [getattr(lnnkb, name) for name in lnnkb.__all__]
    classes = sorted(
        filter(inspect.isclass, members), key=lambda it: (issubclass(it, Exception), it is not lnnkb.Report)
    )
    yield page(
        "reference/python.md",
        heading(1, "Python API"),
        "Unusable input raises `LnnkbError`. Everything else, including a blocked model, is in the `Report`. "
        "`--format json` prints the same fields.",
        fenced(_EXAMPLE, "python"),
        *map(_function, filter(inspect.isfunction, members)),
        *map(_class, classes),
    )


def _definition(member: Any) -> Any:
    return ast.parse(dedent(inspect.getsource(member))).body[0]


def _signature(node: ast.FunctionDef) -> str:
    arguments = ast.unparse(node.args).removeprefix("self").removeprefix("cls").removeprefix(", ")
    return f"{node.name}({arguments})" + (f" -> {ast.unparse(node.returns)}" if node.returns else "")


def _function(function: Any) -> str:
    source = dedent(inspect.getsource(function)).split("\n")
    signature = "\n".join(source[: _definition(function).body[0].lineno - 1])
    return blocks(
        heading(2, text(function.__name__)),
        fenced(signature.removesuffix(":"), "python"),
        text(inspect.getdoc(function) or ""),
    )


def _class(cls: Any) -> str:
    node, rows = _definition(cls), []
    for item, following in pairwise([*node.body, None]):
        if isinstance(item, ast.AnnAssign) and dataclasses.is_dataclass(cls):
            note = following.value if isinstance(following, ast.Expr) else None
            name = f"{ast.unparse(item.target)}: {ast.unparse(item.annotation)}"
            rows.append((code(name), text(note.value) if isinstance(note, ast.Constant) else ""))
        elif isinstance(item, ast.FunctionDef) and (item.name == "__init__" or not item.name.startswith("_")):
            if "overload" in map(ast.unparse, item.decorator_list):
                continue
            name = _signature(item).replace("__init__", cls.__name__)
            if any("property" in ast.unparse(it) for it in item.decorator_list):
                name = name.replace("() ->", ":")
            rows.append((code(name), text(ast.get_docstring(item) or "")))
    return blocks(heading(2, cls.__name__), text(ast.get_docstring(node) or ""), table(("Member", "Note"), rows))
