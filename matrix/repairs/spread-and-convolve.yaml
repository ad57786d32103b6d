# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: spread-and-convolve
summary: Writes a transposed convolution as a plain one, on the input with zeros between its pixels.
grade: exact
cost: The work grows by the product of the strides.
removes:
  [ConvTranspose2dInt/*-padding, ConvTranspose2dInt/*placement, ConvTranspose2dInt/bands*, ConvTranspose2dInt/dilation,
   ConvTranspose2dInt/input-size, ConvTranspose2dInt/kernel*, ConvTranspose2dInt/map-size, ConvTranspose2dInt/padding*,
   ConvTranspose2dInt/spread-map, ConvTranspose2dInt/stride]
order: 85
function: spread_and_convolve
probes:
  - id: stride
    probe: &stride
      op: ConvTranspose2dInt
      kernel_shape: [3, 3]
      strides: [3, 3]
      pads: [1, 0, 1, 0]
      output_padding: [1, 2]
    platforms: [arcs, venusa]
  # Conv2dInt/dense-kernel stands in the way on one release.
  - {id: stride, probe: *stride, platforms: [venus], thinker: "!=3.0.5"}
