# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Batch, layer and instance normalization
summary: >-
  At inference, batch normalization is a fixed scale and offset.
  The others measure each input, so they cannot be folded into a weight.
recipes:
  - id: folded-batch-norm
    operator: Conv2dInt
    title: Batch normalization behind a convolution
    torch: nn.Sequential(nn.Conv2d(8, 8, 3, padding=1), nn.BatchNorm2d(8))
    says: linger.trace_layers folds it into the convolution's weights and bias, so it costs nothing.
    probe: {op_type: QConvBN2d}
  - id: lone-batch-norm
    operator: BatchNorm2dInt
    title: Batch normalization on its own
    torch: nn.BatchNorm2d(8)(x)
    says: It takes a map of rank 4.
confusable: normalization
values:
  x: [[[1.0, 3.0], [5.0, 11.0]]]
  ones: [1.0, 1.0]
  zeros: [0.0, 0.0]
  mean: [1.0, 1.0]
  variance: [4.0, 4.0]
  gain: [[1.0, 1.0], [1.0, 1.0]]
members:
  - name: BatchNormalization
    computes: >-
      Uses the mean and variance stored in training, for each channel.
      Linger's forms are BatchNorm2dInt and BatchNorm1dInt.
    example: [{op: BatchNormalization, inputs: [x, ones, zeros, mean, variance]}]
  - name: BatchNorm1dInt
    computes: The same on a sequence, in integers. It is a separate operator from BatchNorm2dInt.
  - name: LayerNormalization
    computes: Uses this input's own mean and variance over its trailing axes. Linger's form is LayerNormInt.
    example: [{op: LayerNormalization, inputs: [x, gain], attributes: {axis: 1}}]
  - name: InstanceNormalization
    computes: Uses this input's own mean and variance in each channel.
    example: [{op: InstanceNormalization, inputs: [x, ones, zeros]}]
