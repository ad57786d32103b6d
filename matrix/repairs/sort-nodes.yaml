# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: sort-nodes
summary: Puts each node behind those whose results it reads.
grade: exact
removes: [Graph/node-order]
order: 1
function: sort_nodes
probes:
  - {id: reversed, probe: {op: Conv2dInt, damage: nodes-reversed}}
