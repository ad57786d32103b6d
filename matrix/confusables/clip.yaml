# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Clip, Relu6 and Relux
summary: Three names for a bounded ReLU. Only Clip is an ONNX operator, and ReLU is not a drop-in replacement for it.
recipes:
  - id: bound-by-saturation
    operator: Relu
    title: ReLU6, where the scale already bounds the values
    torch: nn.ReLU()(x)
    equals: [{op: Clip, inputs: [input, low, high]}]
    says: >-
      At scale 32 an int8 tensor cannot exceed 3.97, so the bound of 6 is never reached and a ReLU gives the same
      values. At scale 16 or less it is reached, and the network needs retraining with ReLU.
    probe: {x: "int8[1, 8, 4, 4] @ 32"}
confusable: clip
values:
  x: [-2.0, 1.5, 7.0]
  low: 0.0
  high: 6.0
  one: 1.0
members:
  - name: Clip
    computes: Limits values to any range. torch.clamp and nn.Hardtanh export as this.
    example: [{op: Clip, inputs: [x, low, one]}]
  - name: Relu6
    computes: A PyTorch module, not an operator. It exports as a Clip from 0 to 6, and shares its fate.
    example: [{op: Clip, inputs: [x, low, high]}]
  - name: Relux
    computes: >-
      A kernel of Thinker's runtime for a ReLU with an upper bound.
      Linger does not export it, and no Clip is turned into it.
  - name: Relu
    computes: Sets negative values to zero. It has no upper bound but that of its integer type.
    example: [{op: Relu}]
