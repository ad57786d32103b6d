# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: make-dense
summary: Spreads the weights of a grouped layer over one dense kernel, with zeros between the groups.
grade: exact
cost: The weights and the work grow by the number of groups.
removes:
  [ConvTranspose2dInt/group*, Conv2dInt/depthwise-channels, Conv2dInt/padding-behind-split, Split/parts,
   Node/divided-input]
order: 40
function: make_dense
constants:
  most_weights: 262144
probes:
  - {id: deconv, probe: {op: ConvTranspose2dInt, group: 8}}
  - {id: deconv-bias, probe: {op: ConvTranspose2dInt, group: 2, M: 16}}
  - {id: many-groups, probe: {op: Conv2dInt, C: 32, M: 32, group: 16}}
  - id: second-grouped-reader
    probe: {op: Conv2dInt, group: 2, after: [{op: Conv2dInt, x: "@last.x", group: 2}]}
