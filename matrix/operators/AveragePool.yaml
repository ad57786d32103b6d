# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: AveragePool
summary: Average pool of real values.
quantized_as: [AvgPool2dInt, QAvgPool1d]
inputs: [x, others*]
attributes:
  kernel_shape: ints
  strides: ints
  pads: ints
shape: pool
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: >-
      Initialise the model with Linger before the export, so that this layer is quantized.
      Use the 2-D module, and give a sequence a height of 1.
    alternative: AvgPool2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
