# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Add, Sum, ReduceSum, iqAdd and iqSum
summary: >-
  Sum adds tensors and iqSum reduces one.
  Despite the names, iqSum is the counterpart of ReduceSum, and iqAdd that of Add.
recipes:
  - id: two-activations
    operator: iqAdd
    title: The sum of two activations
    torch: a + b
    equals: [{op: Add, inputs: [input, input1]}]
    says: Both must come from quantized layers and have the same shape.
    probe: {scale_o: 16}
  - id: along-last-axis
    operator: LinearInt
    title: A sum along the last axis
    torch: nn.Linear(8, 1, bias=False)(x)  # with the weights fixed at 1
    equals: [{op: ReduceSum, inputs: [input, last_axis]}]
    says: A linear layer whose weights are all one.
    probe: {R: 16, K: 8, M: 1, w: "int8[1, 8] = [64, 64, 64, 64, 64, 64, 64, 64]", bias: null, scale_w: 64, scale_o: 4}
confusable: add
values:
  x: [[1.0, 2.5], [3.0, -1.0]]
  y: [[0.5, 2.0], [0.5, 0.5]]
  last_axis: [1]
members:
  - name: Add
    computes: Two tensors, element by element, with broadcasting. Sums of shapes and constants use it too.
    example: [{op: Add, inputs: [x, y]}]
  - name: Sum
    computes: Any number of tensors, element by element. It is not torch.sum.
    example: [{op: Sum, inputs: [x, y, y]}]
  - name: ReduceSum
    computes: One tensor, along axes. torch.sum exports as this.
    example: [{op: ReduceSum, inputs: [x, last_axis]}]
  - name: iqAdd
    computes: Two integer tensors, each brought to the output's scale first. The sum saturates.
    example:
      - op: iqAdd
        inputs: [x, y]
        attributes: {scale_x: 32.0, scale_y: 32.0, scale_o: 32.0}
  - name: iqSum
    computes: One integer tensor, along an axis.
    example: [{op: iqSum, attributes: {dims: 1, scale_x: 32.0, scale_o: 32.0}}]
