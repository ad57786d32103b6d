# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: RNN
summary: A plain recurrent layer.
origin:
  torch: [nn.RNN]
inputs: [x, others*]
shape: onnx_recurrent
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Unroll it with linear layers.
    alternative: LinearInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
