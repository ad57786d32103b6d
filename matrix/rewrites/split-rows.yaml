# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: split-rows
summary: On venusa, a linear layer whose input is above --threshold3 becomes several over ranges of its rows.
order: 79
function: split_rows
thinker: ">=3.0.10"
marks:
  row-piece: The Split, or one of the layers, that a split over rows made.
operators:
  LinearInt: {when: "1 < row_pieces <= min(8, x.shape[row_axis])", axis: row_axis, count: row_pieces}
sources:
  - {thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_split.py}
