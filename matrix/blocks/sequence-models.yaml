# yaml-language-server: $schema=../../schema/block.schema.json
format_version: 3
title: Sequence models
summary: Convolutions over time, dense layers for each frame, and attention. None of these carries state between calls.
recipes:
  - id: temporal-convolution
    operator: Conv2dInt
    title: Temporal convolution
    torch: nn.Sequential(nn.Conv2d(40, 32, (1, 5), padding=(0, 2)), nn.BatchNorm2d(32), nn.ReLU())
    says: Time is the width of a map of height one, so that the 2-D kernels serve.
    probe: {C: 40, H: 1, W: 96, M: 32, kernel_shape: [1, 5], pads: [0, 2, 0, 2], after: [Relu]}
  - id: dilated-residual
    platforms: [arcs, venusa]
    operator: Conv2dInt
    title: Dilated residual block
    torch: x + relu(nn.Conv2d(32, 32, (1, 3), padding=(0, 2), dilation=(1, 2))(x))
    says: The block of a temporal convolutional network.
    probe:
      C: 32
      H: 1
      W: 96
      M: 32
      kernel_shape: [1, 3]
      pads: [0, 2, 0, 2]
      dilations: [1, 2]
      after: [Relu, {op: iqAdd, b: "@in"}]
  - id: feed-forward
    platforms: [arcs, venus]
    operator: LinearInt
    title: Feed-forward block
    torch: x + nn.Sequential(nn.Linear(32, 128), nn.ReLU(), nn.Linear(128, 32))(x)
    says: The same two layers on every frame, with ReLU in place of GELU.
    probe: {x: "int8[1, 24, 32]", M: 128, scale_w: 128, after: [Relu, {op: LinearInt, M: 32}, {op: iqAdd, b: "@in"}]}
  - id: feed-forward-by-convolution
    operator: Conv2dInt
    title: Feed-forward block, as convolutions
    torch: x + nn.Sequential(nn.Conv2d(32, 128, 1), nn.ReLU(), nn.Conv2d(128, 32, 1))(x)
    says: The same function with the features as channels. The weights carry over.
    probe:
      C: 32
      H: 1
      W: 24
      M: 128
      kernel_shape: [1, 1]
      pads: [0, 0, 0, 0]
      scale_w: 128
      after:
        - Relu
        - {op: Conv2dInt, M: 32, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 256}
        - {op: iqAdd, b: "@in"}
  - id: attention
    platforms: [arcs, venusa]
    operator: BmmInt
    title: Single-head attention
    torch: torch.bmm(torch.softmax(torch.bmm(q, k.transpose(1, 2)), dim=-1), v)
    says: Fold the usual division by the square root of the width into the query's weights.
    probe:
      before: [{op: Transpose, x: "int8[1, 24, 32]", perm: [0, 2, 1], as: keys}]
      x: int8[1, 24, 32] @ 256
      b: "@keys"
      after: [SoftmaxInt, {op: BmmInt, b: "int8[1, 24, 32]", scale_o: 32}]
blocks: sequence-models
avoid:
  [QMatmul/unregistered, QGelu/unregistered, BatchNorm1dInt/unregistered, LinearInt/one-row, Conv2dInt/platform-quant]
