"""`lnnkb toolchain measure`: from a toolchain without records to an overlay that answers for it."""
