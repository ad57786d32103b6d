# yaml-language-server: $schema=../../schema/rewrite.schema.json
format_version: 3
rewrite: divide-groups
summary: A grouped convolution that is not depthwise becomes a Split, one convolution per group, and an iqCat.
order: 60
marks:
  divided: Replaced by one node per group.
  divided-again: An earlier grouped convolution has the same input.
  piece: One of the nodes that a division or a split made.
operators:
  Conv1dInt: &by-group {when: grouped, count: group, size: "w.shape[0] // group"}
  Conv2dInt: *by-group
  ConvTranspose2dInt:
    when:
      cases:
        - {thinker: ">=3.0.5,<3.1.0", value: grouped}
    count: group
    size: w.shape[0] // group
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_divide.py}
