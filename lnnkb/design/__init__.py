"""From requirements to networks that fit them."""
