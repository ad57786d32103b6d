# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: merge-reshapes
summary: Of two Reshapes in a row, only the second is kept.
order: 51
marks:
  merged: Merged into the node after it.
operators:
  Reshape: {when: "y.uses == 1 and y.consumers == ['Reshape'] and not y.is_output"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/transpose_to_reshape.py}
