# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: ArgMax, TopK and topN
summary: They differ in whether you get indices, values or both, and in how these are laid out.
recipes:
  - id: rank-on-host
    operator: LinearInt
    title: The best few classes
    torch: nn.Linear(32, 64)(x)
    says: Output the scores and rank them in your own code. The integers share one scale, so they need no conversion.
    probe: {M: 64}
confusable: top
values:
  x: [[0.5, 3.0, -1.0, 2.0]]
  k: [2]
members:
  - name: ArgMax
    computes: >-
      In ONNX, the int64 index of the largest value, as shown.
      Thinker's kernel of the same name returns values and indices together.
    example: [{op: ArgMax, attributes: {axis: 1}}]
  - name: TopK
    computes: The k largest values, as shown, and their indices as a second output.
    example: [{op: TopK, inputs: [x, k]}]
  - name: topN
    computes: >-
      Not a TopK. The packer makes one for each piece of a split linear layer ahead of an ArgMax, and topN2 picks among
      them.
  - {name: TopN, computes: Another spelling that the packer's source mentions. Operator names are case-sensitive.}
