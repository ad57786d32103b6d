# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.MultiheadAttention
summary: PyTorch's own attention layer, which nn.TransformerEncoderLayer holds too.
onnx: [MultiheadAttention]
conditions:
  - id: broken
    says: Linger cannot export nn.MultiheadAttention, which nn.TransformerEncoderLayer holds too.
    effect: It does not quantize the projections, and the export stops.
    advice: >-
      Write attention with four nn.Linear layers, torch.bmm on [batch * heads, time, features], and torch.softmax; fold
      1/sqrt(d) into the query weights. The weights carry over.
    alternative: BmmInt/direct
sources:
  linger/initialize.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
