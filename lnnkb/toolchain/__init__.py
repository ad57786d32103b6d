"""The only code that starts vendor programs."""
