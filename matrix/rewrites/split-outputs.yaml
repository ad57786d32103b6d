# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: split-outputs
summary: >-
  A convolution or linear layer above the thresholds becomes several over ranges of its outputs, and an iqCat.
  Depthwise convolutions are never split. Ahead of an ArgMax, each piece of a linear layer gives only its best value.
order: 80
marks:
  split: Replaced by nodes over ranges of its outputs.
operators:
  Conv1dInt:
    when: group == 1 and pieces > 1
    count: pieces
    size: piece_size
    total: w.shape[0]
    weight_axis: 0
    output_axis: 1
  Conv2dInt:
    when: group == 1 and pieces > 1
    count: pieces
    size:
      value: piece_size
      cases:
        - {since: "3.1.0", value: 2 * even_piece if 2 * even_piece <= piece_size else even_piece}
    total: w.shape[0]
    weight_axis: 0
    output_axis: 1
  ConvTranspose2dInt:
    when: pieces > 1
    count: pieces
    size: piece_size
    total: w.shape[1]
    weight_axis: 1
    output_axis: 1
  LinearInt:
    when: pieces > 1
    count: pieces
    size: piece_size
    total: w.shape[0]
    weight_axis: 0
    output_axis: -1
    ranks_pieces:
      value: y.consumers[:1] == ['ArgMax']
      cases:
        - {platforms: [venusa], since: "3.0.10", value: "y.consumers == ['ArgMax']"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_split.py}
