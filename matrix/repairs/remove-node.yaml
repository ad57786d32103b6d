# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: remove-node
summary: Takes out a node that changes nothing.
grade: exact
removes: [Identity/unregistered, Dropout/unregistered]
order: 10
function: bypass
probes:
  - {id: identity, probe: {op: Identity, before: [Conv2dInt]}}
