"""Differential testing: seeded random graphs, judged by lnnkb and by the real toolchain."""
