"""The matrix: record models, loading, the expression language and the compiled form."""
