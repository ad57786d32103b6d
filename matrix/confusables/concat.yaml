# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Concat and iqCat
summary: A tensor has one scale, so joining integer tensors can change their values. A float Concat only copies.
recipes:
  - id: join-channels
    operator: iqCat
    title: Join two feature maps
    torch: torch.cat([a, b], dim=1)
    equals: [{op: Concat, inputs: [input, input1], attributes: {axis: 1}}]
    says: Both must come from quantized layers. With one scale throughout, nothing is rounded.
confusable: concat
values:
  x: [0.125, 1.0]
  y: [12.0]
members:
  - name: Concat
    computes: Joins tensors along an axis. Linger's exports also use it to put shapes together.
    example: [{op: Concat, inputs: [x, y], attributes: {axis: 0}}]
  - name: iqCat
    computes: Brings each integer input to the output's scale, and joins them. A part with a finer scale loses digits.
    example:
      - op: iqCat
        inputs: [x, y]
        attributes: {axis: 0, scale_x_0: 64.0, scale_x_1: 4.0, scale_o: 4.0}
