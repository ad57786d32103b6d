"""Graph edits and packer options that remove blockers. The records in matrix/repairs/ say which, and when."""
