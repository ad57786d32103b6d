# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: transpose-to-reshape
summary: A Transpose that moves only axes of size 1 becomes a Reshape.
order: 50
marks:
  reshaped: Replaced by a Reshape.
operators:
  Transpose: {when: has('perm') and len(perm) == x.rank and moved_axes == sorted(moved_axes), shape: y.shape}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/transpose_to_reshape.py}
