# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: A function's name, and a node of that name
summary: >-
  SiLU, GELU and HardSwish each exist as a formula of several nodes, as one standard node in newer opsets, and in part
  as a Linger node. Each form is judged alone, and a path for one says nothing of the others.
recipes:
  - id: silu-spelled-out
    platforms: [arcs]
    operator: iqSigmoid
    title: SiLU, spelled out
    torch: x * torch.sigmoid(x)
    equals: [{op: Sigmoid, inputs: [input]}, {op: Mul, inputs: [input, last]}]
    says: Write the product yourself, so that Linger quantizes each step. The sigmoid is rounded before the product.
    probe: {after: [{op: iqMul, x: "@in", b: "@last"}]}
confusable: composite
values:
  x: [-2.0, -0.5, 1.0, 3.0]
members:
  - name: SiLU
    computes: >-
      A PyTorch module, x * sigmoid(x). Older opsets have no node for it, so a plain export holds a Sigmoid and a Mul.
    example: [{op: Sigmoid}, {op: Mul, inputs: [x, last]}]
  - {name: Swish, computes: The same function as one standard ONNX node.}
  - name: QSwish
    computes: The same function as one Linger node, in integers.
    example: [{op: QSwish, attributes: {scale_x: 32.0, scale_o: 32.0}}]
  - name: Gelu
    computes: A similar curve, and another function. Before opset 20 it exports as a formula around Erf.
    example: [{op: Gelu}]
  - name: QGelu
    computes: GELU as one Linger node, in integers.
    example: [{op: QGelu, attributes: {scale_x: 32.0, scale_o: 32.0}}]
  - {name: Erf, computes: The error function. In a network it is nearly always the middle of a GELU.}
  - name: HardSwish
    computes: x times a clipped straight line; a third function. Before opset 14 it exports as HardSigmoid and Mul.
    example: [{op: HardSwish}]
