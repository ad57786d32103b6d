"""A team's models: the project file, the checks that it calls for, and the comparison of chips."""
