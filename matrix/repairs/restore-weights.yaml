# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: restore-weights
summary: Takes out the Dequant that Linger puts on a layer's weights behind a float operator.
grade: exact
removes: [Dequant/constant-input]
order: 5
function: restore_weights
probes:
  - id: conv
    probe:
      op: Conv2dInt
      before: [{op: Dequant, x: "const int8[8, 8, 3, 3]", scale_o: 1}]
      x: int8[1, 8, 16, 16]
      w: "@last"
