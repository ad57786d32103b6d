# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Max, ReduceMax, MaxPool and ArgMax
summary: The larger of two tensors, the largest along an axis, the largest in each window, and where the largest is.
recipes:
  - id: largest-of-map
    operator: MaxPool
    title: The largest value of each channel
    torch: nn.MaxPool2d(4)(x)
    equals: [{op: ReduceMax, inputs: [input, map_axes]}]
    says: Pool with the whole map as the window.
    probe: {H: 4, W: 4, kernel_shape: [4, 4], strides: [4, 4]}
  - id: largest-along-axis
    operator: MaxPool
    title: The largest value along one axis
    torch: nn.MaxPool2d((1, 4))(x)
    equals: [{op: ReduceMax, inputs: [input, last_axis]}]
    says: Pool with a window that spans that axis and no other. A longer axis takes several pools in a row.
    probe: {H: 4, W: 4, kernel_shape: [1, 4], strides: [1, 4]}
  - id: larger-of-two
    operator: MaxPool
    title: The larger of two tensors
    torch: nn.MaxPool2d((2, 1))(torch.cat([a, b], 2))
    equals: [{op: Max, inputs: [input, input1]}]
    says: View each as one row, join them along the height, and pool over the two rows.
    probe: {before: [{op: iqCat, H: 1, W: 16, axis: 2}], kernel_shape: [2, 1], strides: [2, 1]}
  - id: larger-than-zero
    operator: Relu
    title: The larger of a tensor and zero
    torch: nn.ReLU()(x)
    equals: [{op: Max, inputs: [input, zero]}]
    says: That is a ReLU.
confusable: max
values:
  x: [[[[1.0, 5.0, 2.0, 0.0], [7.0, 3.0, 4.0, 6.0]]]]
  floor: 4.0
  zero: 0.0
  last_axis: [3]
  map_axes: [2, 3]
members:
  - name: Max
    computes: The larger of its inputs, element by element. Nothing is reduced.
    example: [{op: Max, inputs: [x, floor]}]
  - name: ReduceMax
    computes: The largest value along the given axes.
    example: [{op: ReduceMax, inputs: [x, last_axis]}]
  - name: MaxPool
    computes: The largest value in each window of the map, channel by channel.
    example: [{op: MaxPool, attributes: {kernel_shape: [2, 2], strides: [2, 2]}}]
  - name: ArgMax
    computes: The index of the largest value along an axis, not the value.
    example: [{op: ArgMax, attributes: {axis: 3}}]
