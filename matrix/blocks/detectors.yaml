# yaml-language-server: $schema=../../schema/block.schema.json
format_version: 3
title: Detectors
summary: A small feature pyramid with convolutional heads. Decode the boxes and suppress duplicates in your own code.
recipes:
  - id: downsample
    operator: Conv2dInt
    title: Backbone stage
    torch: nn.Sequential(nn.Conv2d(16, 32, 3, stride=2, padding=1), nn.BatchNorm2d(32), nn.ReLU())
    says: A strided convolution with ReLU, where YOLO has SiLU.
    probe: {C: 16, H: 40, W: 40, M: 32, strides: [2, 2], scale_w: 256, after: [Relu]}
  - id: pyramid-merge
    operator: ConvTranspose2dInt
    title: Pyramid merge
    torch: nn.Conv2d(32, 16, 1)(torch.cat([nn.ConvTranspose2d(32, 16, 2, stride=2)(coarse), fine], dim=1))
    says: A transposed convolution enlarges the coarse map, which is then joined with the fine one.
    probe:
      C: 32
      H: 10
      W: 10
      M: 16
      after:
        - {op: iqCat, parts: ["@last", "int8[1, 16, 20, 20]"]}
        - {op: Conv2dInt, M: 16, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 128}
  - id: detection-heads
    operator: Conv2dInt
    title: Box and class heads
    torch: nn.Conv2d(32, 4, 1)(x), nn.Conv2d(32, 3, 1)(x)
    says: Two outputs, so that boxes and scores each keep a scale of their own.
    probe:
      C: 32
      H: 20
      W: 20
      M: 4
      kernel_shape: [1, 1]
      pads: [0, 0, 0, 0]
      scale_w: 256
      after:
        - {op: Conv2dInt, x: "@in", M: 3, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 256, scale_o: 16}
blocks: detectors
avoid:
  [Resize/unlisted, LeakyRelu/unregistered, QSwish/unregistered, NonMaxSuppression/unregistered, iqCat/coarser-output,
   Conv2dInt/platform-quant]
