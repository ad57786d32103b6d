"""How well a quantized model does its task, and how near it stays to the float model."""
