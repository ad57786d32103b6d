"""Content that differs between releases. docs/assets/releases.js shows that of the reader's choice."""

from collections.abc import Callable, Iterable

from generators.catalog import Catalog
from generators.markup import section


def by_release(catalog: Catalog, render: Callable[[Catalog], str]) -> dict[str, list[str]]:
    """Each distinct content, with the releases that give it."""
    groups: dict[str, list[str]] = {}
    for release in catalog.releases:
        groups.setdefault(render(catalog.at(release)), []).append(release)
    return groups


def inline_by_release(catalog: Catalog, render: Callable[[Catalog], str]) -> str:
    groups = by_release(catalog, render)
    spans = (
        f"<span {_attributes(catalog, releases)}>{content}</span>" for content, releases in groups.items() if content
    )
    return "".join(spans if len(groups) > 1 else groups)


def block_by_release(catalog: Catalog, render: Callable[[Catalog], str]) -> str:
    """The content must have no headings, since their anchors would stand several times."""
    return _blocks(catalog, by_release(catalog, render))


def section_by_release(
    catalog: Catalog, level: int, title: str, render: Callable[[Catalog], str], *, lead: str = "", anchor: str = ""
) -> str:
    """With a release that has nothing to put under it, the heading is hidden too."""
    groups = by_release(catalog, render)
    whole = section(level, title, _blocks(catalog, groups), lead=lead, anchor=anchor)
    empty = groups.get("", [])
    return _blocks(
        catalog, {whole: [it for it in catalog.releases if it not in empty]} | ({"": empty} if empty else {})
    )


def _blocks(catalog: Catalog, groups: dict[str, list[str]]) -> str:
    parts = (
        f"<div {_attributes(catalog, releases)} markdown>\n\n{content}\n\n</div>"
        for content, releases in groups.items()
        if content
    )
    return "\n\n".join(parts if len(groups) > 1 else groups)


def chosen_release(catalog: Catalog) -> str:
    return f'<span class="chosen-release">{catalog.release}</span>'


def _attributes(catalog: Catalog, releases: Iterable[str]) -> str:
    listed = list(releases)
    return f'data-releases="{" ".join(listed)}"' + ' hidden data-search-exclude="1"' * (catalog.release not in listed)
