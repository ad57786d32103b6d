"""From a real run to a cause, and to a report that the toolchain's authors can use."""
