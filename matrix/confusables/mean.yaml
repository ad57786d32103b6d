# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Mean, ReduceMean and the average pools
summary: >-
  Several of these give the same numbers for a whole map.
  They are still different nodes, and the spelling in PyTorch decides which one you get.
recipes:
  - id: average-of-map
    platforms: [arcs, venusa]
    operator: AvgPool2dInt
    title: The average of each channel
    torch: nn.AvgPool2d(3)(x)
    equals: [{op: GlobalAveragePool, inputs: [input]}]
    says: >-
      Pool with the whole map as the window, and keep the input's scale. Not every size of map works, so check yours.
    probe: {H: 3, W: 3, kernel_shape: [3, 3], strides: [3, 3]}
confusable: mean
values:
  x: [[[[1.0, 3.0], [2.0, 0.0]]]]
  other: 1.0
  map_axes: [2, 3]
members:
  - name: Mean
    computes: The average of several tensors, element by element. It is not torch.mean.
    example: [{op: Mean, inputs: [x, other]}]
  - name: ReduceMean
    computes: The average along axes. torch.mean exports as this.
    example: [{op: ReduceMean, inputs: [x, map_axes]}]
  - name: GlobalAveragePool
    computes: >-
      The float average of each channel's whole map.
      nn.AdaptiveAvgPool2d(1) exports as this, or as Linger's QGlobalAveragePool2d.
    example: [{op: GlobalAveragePool}]
  - {name: QGlobalAveragePool2d, computes: The same in integers.}
  - name: AveragePool
    computes: The float average of each window.
    example: [{op: AveragePool, attributes: {kernel_shape: [1, 2]}}]
  - name: AvgPool2dInt
    computes: The average of each window in integers. Linger's nn.AvgPool2d.
    example:
      - op: AvgPool2dInt
        attributes: {kernel_shape: [2, 2], scale_x: 32.0, scale_o: 32.0}
