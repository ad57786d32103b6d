"""A failure, reduced and packed up for the toolchain's authors."""
