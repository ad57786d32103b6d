"""From a trained float module to Linger's, with scales and weights that keep its function."""
