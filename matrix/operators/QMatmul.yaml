# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: QMatmul
summary: Linger's export of torch.matmul and @.
origin:
  torch: [torch.matmul]
quantized: true
inputs: [x, "b?"]
outputs:
  y: {scale: scale_o}
shape: matmul
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Reshape both operands to rank 3 and call torch.bmm; no retraining is needed.
    alternative: BmmInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
