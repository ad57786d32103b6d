# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Sigmoid, iqSigmoid and HardSigmoid
summary: >-
  One function in floats, the same in integers, and a different function.
  A float Sigmoid in an export means that Linger did not quantize it.
recipes:
  - id: quantized-sigmoid
    platforms: [arcs, venus]
    operator: iqSigmoid
    title: A sigmoid on the chip
    torch: torch.sigmoid(x)
    equals: [{op: Sigmoid, inputs: [input]}]
    says: >-
      Apply it to the output of a quantized layer.
      The input width that it needs differs between platforms, and the graph below shows it for one.
confusable: sigmoid
values:
  x: [-2.0, 0.0, 1.0, 3.0]
members:
  - {name: Sigmoid, computes: "1 / (1 + exp(-x)), in floats.", example: [{op: Sigmoid}]}
  - name: iqSigmoid
    computes: >-
      The same function from integers to integers.
      The chip approximates it, so a result may be a step or so from the one shown.
    example: [{op: iqSigmoid, attributes: {scale_x: 32.0, scale_o: 128.0}}]
  - name: HardSigmoid
    computes: A straight line, clipped to the range 0 to 1. Replacing it by a sigmoid changes the network.
    example: [{op: HardSigmoid}]
