"""What a model costs on a chip: arithmetic, memory, and whether both stay within a budget."""
