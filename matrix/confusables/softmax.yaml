# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Softmax, SoftmaxInt and their logarithms
summary: >-
  All keep the order of the scores.
  If only the winning class matters, leave the node out and compare the scores in your own code.
recipes:
  - id: probabilities
    platforms: [arcs, venusa]
    operator: SoftmaxInt
    title: Probabilities on the chip
    torch: torch.softmax(x, dim=-1)
    equals: [{op: Softmax, inputs: [input], attributes: {axis: -1}}]
    says: Apply it to the last axis of a quantized layer's output.
  - id: scores-only
    operator: LinearInt
    title: Only the best class
    torch: nn.Linear(32, 12)(x)
    says: End the network at its last linear layer.
    probe: {M: 12}
confusable: softmax
values:
  x: [[2.0, 1.0, -3.5]]
members:
  - {name: Softmax, computes: Float probabilities along an axis., example: [{op: Softmax, attributes: {axis: -1}}]}
  - name: SoftmaxInt
    computes: The same in integers. A probability below half a step becomes zero.
    example: [{op: SoftmaxInt, attributes: {axis: -1, scale_x: 32.0, scale_o: 128.0}}]
  - name: LogSoftmax
    computes: The logarithm of the probabilities, in floats.
    example: [{op: LogSoftmax, attributes: {axis: -1}}]
  - name: LogSoftmaxInt
    computes: The same in integers. It keeps small probabilities apart.
    example: [{op: LogSoftmaxInt, attributes: {axis: -1, scale_x: 32.0, scale_o: 8.0}}]
