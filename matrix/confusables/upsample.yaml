# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Resize, Tile, DepthToSpace and ConvTranspose
summary: Each makes a map larger, and each puts the values in other places.
recipes:
  - id: nearest-by-deconvolution
    operator: ConvTranspose2dInt
    title: Nearest upsampling by two
    torch: nn.ConvTranspose2d(2, 2, 2, stride=2)(x)
    equals: [{op: Resize, inputs: [input, none, twice]}]
    says: >-
      A dense transposed convolution whose weights are one from each channel to itself, and zero elsewhere, with a bias
      of zeros. The weights may also be learned.
    probe:
      C: 2
      M: 2
      w: int8[2, 2, 2, 2] = [64, 64, 64, 64, 0, 0, 0, 0, 0, 0, 0, 0, 64, 64, 64, 64]
      bias: int32 = [0, 0]
      scale_w: 64
confusable: upsample
values:
  x: [[[[1.0, 2.0]]]]
  none: []
  twice: [1.0, 1.0, 2.0, 2.0]
  repeats: [1, 1, 2, 2]
  w: [[[[1.0, 1.0], [1.0, 1.0]]]]
  channels: [[[[1.0]], [[2.0]], [[3.0]], [[4.0]]]]
members:
  - name: Resize
    computes: >-
      Interpolates. In nearest mode each element is repeated in place. nn.Upsample and F.interpolate export as this.
    example: [{op: Resize, inputs: [x, none, twice]}]
  - {name: Upsample, computes: The name of Resize in old opsets.}
  - {name: Tile, computes: "Repeats the whole tensor, not each element.", example: [{op: Tile, inputs: [x, repeats]}]}
  - name: DepthToSpace
    computes: Moves channels into the map, and repeats nothing. nn.PixelShuffle exports as this.
    example: [{op: DepthToSpace, inputs: [channels], attributes: {blocksize: 2}}]
  - name: ConvTranspose
    computes: >-
      Adds a weighted copy of the kernel for each element.
      With a kernel of ones as large as the stride, that is nearest upsampling.
    example: [{op: ConvTranspose, inputs: [x, w], attributes: {strides: [2, 2]}}]
