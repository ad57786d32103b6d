"""A recipe on a page: how to write it, the graph that was measured, and what became of it on each platform."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from onnx import ModelProto, ValueInfoProto, helper

from generators.catalog import Catalog, level_label
from generators.markup import blocks, callout, code, fenced, heading, number, table, text
from generators.releases import block_by_release
from generators.rules import rerun_command
from lnnkb import LnnkbError, Report, check
from lnnkb.inspection import at_least, build_probe, show

if TYPE_CHECKING:
    from lnnkb.records.models.recipe import Recipe


def is_verified(catalog: Catalog, recipe: Recipe, platform: str) -> bool:
    target = catalog.target(platform)
    return target.covers(recipe) and target.level(recipe) == "matched"


def recipe_section(catalog: Catalog, recipe: Recipe, level: int) -> str:
    platform = next((name for name in catalog.running if name in recipe.platforms), catalog.running[0])
    release = catalog.release if catalog.release in recipe.releases else recipe.releases[-1]
    model = build_probe(catalog.matrix, recipe.operator, recipe.probe, platform, release).model
    inputs = ", ".join("×".join(map(str, _shape(value))) for value in model.graph.input)
    listing = blocks(f"As built for {platform}:", fenced("\n".join(_graph(catalog, model))))
    rerun = rerun_command(catalog, [recipe], recipe.rule)
    headings = ("Platform", "Result", "Shared memory, bytes", "PSRAM, bytes")
    return blocks(
        heading(level, text(recipe.title), recipe.id),
        f"{text(recipe.says)} The input here is {inputs}.",
        recipe.torch and fenced(recipe.torch, "python"),
        block_by_release(catalog, lambda on: table(headings, (_row(on, recipe, name) for name in on.running))),
        callout("evidence", "The graph", listing, rerun and fenced(rerun, "sh"), folded=level < 3),
    )


def _row(catalog: Catalog, recipe: Recipe, platform: str) -> tuple[str, ...]:
    try:
        built = build_probe(catalog.matrix, recipe.operator, recipe.probe, platform, catalog.release)
        report = check(built.model, platform, toolchain=catalog.release, options=built.options, matrix=catalog.matrix)
    except LnnkbError:
        if catalog.target(platform).covers(recipe):
            raise
        return platform, "not verified", "", ""
    options = " ".join(built.options.arguments())
    outcome = _outcome(catalog, recipe, platform, report) + (options and f" with {code(options)}")
    # `verify` holds lnnkb's plan against the packer's, so a figure is given only where that was done.
    use = report.memory if at_least(catalog.target(platform).level(recipe), "packed") else None
    return platform, outcome, number(use.share_mem_bytes) if use else "", number(use.psram_bytes) if use else ""


def _outcome(catalog: Catalog, recipe: Recipe, platform: str, report: Report) -> str:
    level = catalog.target(platform).level(recipe)
    if errors := report.errors():
        return f"**blocked** by {catalog.rule_link(errors[0].rule)}"
    if is_verified(catalog, recipe, platform):
        return f"**verified** {level_label(level)}"
    return f"not verified {level_label(level)}"


def _shape(value: ValueInfoProto) -> list[int]:
    return [dim.dim_value for dim in value.type.tensor_type.shape.dim]


def _graph(catalog: Catalog, model: ModelProto) -> Iterator[str]:
    def typed(element: int, dims: list[int]) -> str:
        return f"{helper.tensor_dtype_to_np_dtype(element)}{dims}".replace(" ", "")

    names = {it.name: typed(it.data_type, list(it.dims)) for it in model.graph.initializer}
    for value in model.graph.input:
        names.setdefault(value.name, f"{value.name}: {typed(value.type.tensor_type.elem_type, _shape(value))}")
    target = catalog.target(catalog.platforms[0])
    for index, node in enumerate(model.graph.node, 1):
        defaults = target.operator(node.op_type).defaults
        attributes = {it.name: helper.get_attribute_value(it) for it in node.attribute if not it.s}
        written = [f"{key}={show(it)}" for key, it in attributes.items() if show(it) != show(defaults.get(key))]
        inputs = [names.get(name, "none") for name in node.input]
        names |= dict.fromkeys(node.output, f"t{index}")
        yield f"t{index} = {node.op_type}({', '.join([*inputs, *written])})"
