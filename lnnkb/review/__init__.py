"""Tools for those who change and review records: lint, format, semantic diff and the scan of a toolchain."""
