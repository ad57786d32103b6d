# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: transpose-fewer-axes
summary: Transposes without the axes of size 1, and with those that stay together joined.
grade: exact
removes: [Transpose/four-axes, Transpose/permutation, Transpose/groups, Transpose/rank, Transpose/perm]
order: 20
function: transpose_fewer_axes
probes:
  - id: heads
    probe: {op: Transpose, perm: [0, 2, 1, 3]}
    platforms: [venusa]
    thinker: <3.0.6
  - {id: batch-last, probe: {op: Transpose, perm: [3, 2, 1, 0]}}
