"""What a written page can take from the records, with `<!-- insert NAME ARGUMENT -->`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from generators.catalog import Catalog, level_label
from generators.forms import layer_form, log_form, model_form
from generators.markup import code, codes, fenced, link, number, table, text
from generators.releases import chosen_release
from lnnkb import UsageError

if TYPE_CHECKING:
    from lnnkb.records.models.release import Installation


def release(catalog: Catalog) -> str:
    return catalog.release


def platforms(catalog: Catalog) -> str:
    return ", ".join(link(name, f"platforms/{name}.md") for name in catalog.platforms)


def releases(catalog: Catalog) -> str:
    matrix = catalog.matrix
    rows = [
        (
            f"Thinker {version}",
            "measured with the real tools" if version in matrix.measured_releases else "read from source, not run",
            code(it.commit[:8]),
        )
        for version, it in matrix.releases.items()
    ]
    rows += [(f"Linger {text(it.version)}", text(it.note), code(it.commit[:8])) for it in matrix.toolchains.linger]
    return table(("Release", "Note", "Commit"), rows)


def _installation(catalog: Catalog) -> Installation | None:
    return next((release.install for release in reversed(catalog.matrix.releases.values()) if release.install), None)


def packer_pythons(catalog: Catalog) -> str:
    install = _installation(catalog)
    return text(", ".join(install.pythons)) if install else ""


def packer_requirements(catalog: Catalog) -> str:
    install = _installation(catalog)
    return codes(install.requirements) if install else ""


def shared_memory(catalog: Catalog, platform: str) -> str:
    return number(catalog.matrix.platform(platform).share_mem_bytes)


def example(catalog: Catalog, name: str) -> str:
    return fenced((Path(__file__).parent.parent / "examples" / name).read_text("utf-8"), "python")


def rule(catalog: Catalog, rule_id: str, platform: str) -> str:
    """The rule's sentence on a platform, with its link and evidence level."""
    target = catalog.target(platform)
    found = next(filter(target.covers, catalog.matrix.rules(rule_id)), None)
    if found is None:
        raise UsageError(f"a page quotes {rule_id}, which does not apply on {platform}")
    sentence = catalog.told(target.wording.fill(f"{found.says} {found.effect}"))
    return f"{sentence} ({catalog.rule_link(rule_id)} {level_label(target.level(found))})"


INSERTS: dict[str, Callable[..., str]] = {
    function.__name__.replace("_", "-"): function
    for function in (
        release,
        chosen_release,
        model_form,
        layer_form,
        log_form,
        releases,
        platforms,
        packer_pythons,
        packer_requirements,
        shared_memory,
        example,
        rule,
    )
}
