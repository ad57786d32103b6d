"""Building HTML and SVG as a tree, so that text can only ever be text."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from lnnkb.render.escape import plain

Content = Element | str | None


def element(name: str, /, *content: Content, **attributes: object) -> Element:
    """`class_` gives `class`, and `aria_label` gives `aria-label`."""
    made = Element(name, {key.rstrip("_").replace("_", "-"): plain(str(value)) for key, value in attributes.items()})
    for part in content:
        if isinstance(part, Element):
            made.append(part)
        elif part and len(made):
            made[-1].tail = (made[-1].tail or "") + plain(part)
        elif part:
            made.text = (made.text or "") + plain(part)
    return made


def with_code(text: str) -> list[Content]:
    """What stands between backticks is set as code."""
    parts = text.split("`")
    return (
        [element("code", part) if index % 2 else part for index, part in enumerate(parts)] if len(parts) % 2 else [text]
    )


def translate(tree: Element, translated: Callable[[str], str]) -> None:
    """All text but that under `translate="no"`. A sentence is translated together with the code in it."""
    if tree.get("translate") == "no":
        return
    if all(child.tag == "code" for child in tree):
        english = (tree.text or "") + "".join(f"`{child.text or ''}`{child.tail or ''}" for child in tree)
        other = element(tree.tag, *with_code(translated(english)))
        tree.text, tree[:] = other.text, list(other)
        return
    tree.text = tree.text and translated(tree.text)
    for child in tree:
        translate(child, translated)
        child.tail = child.tail and translated(child.tail)
