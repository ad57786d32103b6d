"""Probe graphs, reference arithmetic, and the runs that turn them into evidence."""
