"""A model's way through the real toolchain, held against the prediction."""
