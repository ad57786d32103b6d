"""From a graph and the matrix to one Report."""
