# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: larger-operand-first
summary: Swaps the operands of a sum that broadcasts, since the packer gives the result the shape of the first.
grade: exact
removes: [iqAdd/broadcast, iqAdd/same-shape]
replaces:
  - {of: [torch.mul], when: x_shape != y_shape, by: other * x}
  - {of: [torch.add], when: x_shape != y_shape}
order: 26
function: larger_operand_first
probes:
  - {id: row, forward: "x[:, :, :1] + x", input: [1, 8, 8, 8], platforms: [arcs]}
