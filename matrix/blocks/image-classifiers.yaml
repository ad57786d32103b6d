# yaml-language-server: $schema=../../schema/block.schema.json
format_version: 3
title: Small image classifiers
summary: The parts of VGG, ResNet and MobileNet, for images of about 96 by 96.
recipes:
  - id: image-stem
    operator: Conv2dInt
    title: Stem
    torch: nn.Sequential(nn.Conv2d(3, 16, 3, stride=2, padding=1), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2))
    says: A small strided convolution and a pool, in place of ResNet's 7x7.
    probe: {C: 3, H: 96, W: 96, M: 16, strides: [2, 2], scale_w: 128, after: [Relu, MaxPool]}
  - id: residual
    operator: Conv2dInt
    title: Residual block
    torch: relu(x + conv2(relu(conv1(x))))  # both nn.Conv2d(16, 16, 3, padding=1)
    says: Two convolutions and an identity shortcut.
    probe:
      C: 16
      H: 24
      W: 24
      M: 16
      scale_w: 256
      after: [Relu, {op: Conv2dInt, M: 16, scale_w: 256}, {op: iqAdd, b: "@in"}, Relu]
  - id: downsampling-residual
    operator: Conv2dInt
    title: Downsampling residual block
    torch: relu(nn.Conv2d(16, 32, 3, stride=2, padding=1)(x) + nn.Conv2d(16, 32, 2, stride=2)(x))
    says: The shortcut's kernel is as large as its stride, where ResNet has a 1x1.
    probe:
      C: 16
      H: 24
      W: 24
      M: 32
      strides: [2, 2]
      as: main
      after:
        - {op: Conv2dInt, x: "@in", M: 32, kernel_shape: [2, 2], strides: [2, 2], pads: [0, 0, 0, 0]}
        - {op: iqAdd, b: "@main"}
        - Relu
  - id: inverted-residual
    operator: Conv2dInt
    title: Inverted residual block
    torch: |
      x + nn.Sequential(
          nn.Conv2d(16, 64, 1), nn.ReLU(), nn.Conv2d(64, 64, 3, padding=1, groups=64), nn.ReLU(), nn.Conv2d(64, 16, 1)
      )(x)
    says: MobileNetV2's block, with ReLU in place of ReLU6.
    probe:
      C: 16
      H: 12
      W: 12
      M: 64
      kernel_shape: [1, 1]
      pads: [0, 0, 0, 0]
      scale_w: 128
      after:
        - Relu
        - {op: Conv2dInt, M: 64, group: 64, scale_w: 64}
        - Relu
        - {op: Conv2dInt, M: 16, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 256}
        - {op: iqAdd, b: "@in"}
  - id: pooled-head
    platforms: [arcs, venusa]
    operator: AvgPool2dInt
    title: Head
    torch: nn.Sequential(nn.AvgPool2d(3), nn.Flatten(), nn.Linear(64, 10))
    says: >-
      An average pool with a fixed window that covers the map, and a linear layer.
      The pool keeps its input's scale here; check that your export's does.
    probe:
      C: 64
      H: 3
      W: 3
      kernel_shape: [3, 3]
      strides: [3, 3]
      after: [Flatten, {op: LinearInt, M: 10, scale_w: 128}]
  - id: pooled-head-of-four
    platforms: [venus]
    operator: AvgPool2dInt
    title: Head on venus
    torch: nn.Sequential(nn.AvgPool2d(4), nn.Flatten(), nn.Linear(64, 10))
    says: The same head, with a window whose area is a power of two. With other windows, venus needs `lnnkb fix`.
    probe:
      C: 64
      H: 4
      W: 4
      kernel_shape: [4, 4]
      strides: [4, 4]
      after: [Flatten, {op: LinearInt, M: 10, scale_w: 128}]
blocks: image-classifiers
avoid:
  [Conv2dInt/kernel-covers-stride, Clip/refused, HardSwish/unregistered, ReduceMean/unregistered,
   AvgPool2dInt/trained-rounding, Conv2dInt/platform-quant]
