"""Operator support for LISTENAI's LNN toolchain."""
