# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Gemm
summary: Matrix product of real values, with a bias.
quantized_as: [LinearInt]
inputs: [x, others*]
shape: gemm
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Initialise the model with Linger before the export, so that this layer is quantized.
    alternative: LinearInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
