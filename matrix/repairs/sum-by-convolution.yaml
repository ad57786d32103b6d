# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: sum-by-convolution
summary: Adds or subtracts with a 1x1 convolution over both operands.
grade: exact
cost: Both operands are copied, and a convolution takes the place of a vector operation.
removes:
  [Add/unlisted, Sub/unlisted, iqAdd/output-scale, iqAdd/second-shift, iqSub/workspace, iqSub/operands,
   iqSub/output-scale, iqSub/minuend]
order: 35
function: sum_by_convolution
constants:
  signs: {Add: 1, iqAdd: 1, Sub: -1, iqSub: -1}
  channels: 4
  width: 64
# On venus 3.0.5 a convolution fails, and on venusa 3.0.7 this one does not fit; there the repair declines.
probes:
  - id: finer-output
    probe: &finer {op: iqAdd, b: "int8[1, 8, 4, 4] @ 128", scale_o: 64}
    platforms: [arcs]
  - {id: finer-output, probe: *finer, platforms: [venus], thinker: "!=3.0.5"}
  - id: finer-output
    probe: *finer
    platforms: [venusa]
    thinker: "!=3.0.7,!=3.0.8"
  - id: difference
    probe: &difference {op: iqSub, b: "int8[1, 8, 4, 4] @ 64", scale_o: 16}
    platforms: [arcs, venusa]
  - {id: difference, probe: *difference, platforms: [venus], thinker: "!=3.0.5"}
