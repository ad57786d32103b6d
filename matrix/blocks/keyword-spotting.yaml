# yaml-language-server: $schema=../../schema/block.schema.json
format_version: 3
title: Keyword spotting
summary: A depthwise-separable network on a spectrogram of 49 frames and 10 coefficients, with 12 classes.
recipes:
  - id: spectrogram-stem
    operator: Conv2dInt
    title: Stem
    torch: nn.Sequential(nn.Conv2d(1, 64, (5, 3), stride=2, padding=(2, 1)), nn.BatchNorm2d(64), nn.ReLU())
    says: A strided convolution on the single-channel spectrogram.
    probe:
      C: 1
      H: 49
      W: 10
      M: 64
      kernel_shape: [5, 3]
      strides: [2, 2]
      pads: [2, 1, 2, 1]
      scale_w: 128
      after: [Relu]
  - id: separable
    operator: Conv2dInt
    title: Depthwise-separable block
    torch: |
      nn.Sequential(
          nn.Conv2d(64, 64, 3, padding=1, groups=64), nn.BatchNorm2d(64), nn.ReLU(),
          nn.Conv2d(64, 64, 1), nn.BatchNorm2d(64), nn.ReLU(),
      )
    says: The body of the network. Repeat it three or four times.
    probe:
      C: 64
      H: 25
      W: 5
      M: 64
      group: 64
      scale_w: 64
      after:
        - Relu
        - {op: Conv2dInt, M: 64, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 256}
        - Relu
  - id: keyword-head
    operator: Conv2dInt
    title: Head
    torch: nn.Sequential(nn.Conv2d(64, 8, 1), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 25 * 5, 12))
    says: A narrow convolution and a linear layer, in place of a global pool.
    probe:
      C: 64
      H: 25
      W: 5
      kernel_shape: [1, 1]
      pads: [0, 0, 0, 0]
      scale_w: 256
      after: [Relu, Flatten, {op: LinearInt, M: 12, scale_w: 512}]
blocks: keyword-spotting
avoid: [Conv2dInt/kernel, GlobalAveragePool/unregistered, Conv2dInt/platform-quant]
