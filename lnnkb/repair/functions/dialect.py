"""Repairs that say the same thing in the words that a release of the packer knows."""

from lnnkb.repair.functions.registry import edit
from lnnkb.repair.site import Site, require


@edit
def replace_attributes(site: Site) -> None:
    old, attributes = site.constants["old"], site.node.attributes
    require(old.items() <= attributes.items(), "it has no attribute that means the same")
    site.node.attributes = {name: value for name, value in attributes.items() if name not in old}
    site.node.attributes |= site.constants["new"]
