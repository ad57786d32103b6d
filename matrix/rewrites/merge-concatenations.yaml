# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: merge-concatenations
summary: >-
  An iqCat whose inputs all come from iqCats on the same axis, and are read by nothing else, joins their inputs itself.
order: 81
marks:
  skips-rescale: Took over an inner iqCat whose change of scale would have saturated or rounded.
  never-whole: Split into pieces that a later iqCat joins, so that its own output no longer exists.
operators:
  iqCat: {axis: joined_axis}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/op_split.py}
