"""Reviewing the records, and keeping them true as the toolchain moves."""
