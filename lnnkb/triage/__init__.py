"""From a log of the vendor's tools to its cause."""
