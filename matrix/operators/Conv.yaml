# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Conv
summary: Convolution of real values.
quantized_as: [Conv2dInt, Conv1dInt]
inputs: [x, others*]
attributes:
  kernel_shape: ints
  strides: ints
  pads: ints
shape: conv
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Initialise the model with Linger before the export, so that this layer is quantized.
    alternative: Conv2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
