# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: MatMul
summary: Matrix product of real values.
inputs: [x, "b?"]
shape: matmul
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use nn.Linear for a product with weights, and torch.bmm on rank 3 for two activations.
    alternative: BmmInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
