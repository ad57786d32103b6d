# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GRU
summary: GRU on real values.
quantized_as: [GRUInt]
inputs: [x, others*]
shape: onnx_recurrent
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Initialise the model with Linger before the export, so that this layer is quantized.
    alternative: GRUInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
