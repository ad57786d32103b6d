"""Building HTML and SVG as a tree, so that text can only ever be text."""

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
