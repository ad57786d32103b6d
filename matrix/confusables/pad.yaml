# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Pad, iqPad and a convolution's pads
summary: >-
  Padding can be a node or an attribute.
  ONNX lists all the starts and then all the ends; PyTorch lists pairs, last axis first.
recipes:
  - id: pad-in-convolution
    operator: Conv2dInt
    title: Zeros around a convolution's input
    torch: nn.Conv2d(8, 8, 3, padding=1)(x)
    says: Let the convolution pad.
confusable: pad
values:
  x: [[[[1.0, 2.0]]]]
  left: [0, 0, 0, 1, 0, 0, 0, 0]
  w: [[[[1.0]]]]
members:
  - name: Pad
    computes: The standard node, which F.pad and nn.ZeroPad2d export as. This is F.pad(x, (1, 0)).
    example: [{op: Pad, inputs: [x, left]}]
  - name: iqPad
    computes: Thinker's own node, with the same meaning on integers. It is a separate operator, with its own conditions.
    example: [{op: iqPad, inputs: [x, left]}]
  - name: pads
    computes: >-
      A convolution's attribute. It adds zeros as the kernel reads, at no cost in memory.
      The order is top, left, bottom, right.
    example:
      - op: Conv2dInt
        inputs: [x, w]
        attributes: {kernel_shape: [1, 1], pads: [0, 1, 0, 0], scale_x: 16.0, scale_w: 16.0, scale_o: 16.0}
