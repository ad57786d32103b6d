# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: Gather, GatherElements and GatherND
summary: All three pick values by index. Given the same indices they return different values, in different shapes.
recipes:
  - id: pick-elements
    operator: Gather
    title: Single elements at fixed positions
    torch: x.reshape(1, -1)[:, [2, 1]]
    equals: [{op: GatherND, inputs: [input, indices]}]
    says: >-
      Flatten, and gather with offsets worked out beforehand.
      In a 2 by 2 map, the coordinates (1, 0) and (0, 1) are the offsets 2 and 1.
    probe: {before: [{op: Reshape, x: "int8[2, 2]"}], indices: "int64 = [2, 1]"}
  - id: pick-channels
    operator: Gather
    title: Whole channels, in any order
    torch: x[:, [3, 0]]
    says: This is what Gather itself does.
confusable: gather
values:
  x: [[10.0, 20.0], [30.0, 40.0]]
  indices: [[1, 0], [0, 1]]
members:
  - name: Gather
    computes: Whole slices along one axis, one for each index. An embedding look-up and x[:, indices] export as this.
    example: [{op: Gather, inputs: [x, indices], attributes: {axis: 0}}]
  - name: GatherElements
    computes: >-
      One element for each index; the other coordinates are those of the index itself.
      torch.gather exports as this, not as Gather.
    example: [{op: GatherElements, inputs: [x, indices], attributes: {axis: 0}}]
  - name: GatherND
    computes: One element or slice for each row of indices, which holds its full coordinates.
    example: [{op: GatherND, inputs: [x, indices]}]
