# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Where
summary: Chooses between two tensors by a mask.
origin:
  torch: [torch.where, Tensor.masked_fill]
inputs: [mask, "a?", "b?"]
outputs:
  y: {dtype: a.dtype, scale: a.scale}
shape: broadcast
value: where
example:
  inputs:
    mask: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: >-
      Multiply by a mask of zeros and ones. If it comes from Tensor.expand, fold the constants of the exported graph.
    alternative: iqMul/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
