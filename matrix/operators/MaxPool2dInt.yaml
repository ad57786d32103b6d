# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: MaxPool2dInt
summary: The name to which the packer renames QMaxPool2d. Nothing is registered under it.
names: [QMaxPool2d, QMaxPool1d, MaxPool2d]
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
    advice: Rename the node's type to MaxPool, which is what Linger exports.
    alternative: MaxPool/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
