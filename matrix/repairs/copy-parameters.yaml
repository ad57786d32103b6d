# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: copy-parameters
summary: Gives a layer its own copy of the weights that it shares with another.
grade: exact
removes: ["*/adjacent-bias"]
order: 20
function: copy_parameters
probes:
  - id: conv
    probe: {op: Conv2dInt, before: [{op: Conv2dInt, as: first}], w: "@first.w"}
