# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: QConvTranspose1d
summary: Linger's export of a transposed 1-D convolution.
names: [QConvTransposeBN1d]
origin:
  torch: [nn.ConvTranspose1d]
quantized: true
inputs: [x, "w?", "bias?"]
outputs:
  y: {scale: scale_o}
attributes:
  kernel_shape: ints
  strides: ints
  pads: ints
shape: conv_transpose
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use ConvTranspose2d on a map of height 1; the weights carry over.
    alternative: ConvTranspose2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
