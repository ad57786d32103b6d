# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: write-reshape
summary: Writes a Squeeze, Unsqueeze or Flatten as a Reshape.
grade: exact
removes:
  [Squeeze/axes-input, Unsqueeze/axes-input, Unsqueeze/axes-operand, Unsqueeze/axes, "*queeze/same-memory",
   Squeeze/vector, Flatten/axis, Node/empty-attribute]
order: 20
function: to_reshape
constants:
  operators: [Squeeze, Unsqueeze, Flatten]
probes:
  - {id: axes-input, probe: {op: Squeeze, axes: null, axes_input: "int64 = [2]"}}
  - {id: negative-axis, probe: {op: Unsqueeze, axes: [-1]}, thinker: <3.0.8}
  - id: axes-operand
    probe: {op: Unsqueeze, axes: null, axes_input: "int64 = [2]"}
    since: "3.0.10"
  - {id: every-axis, probe: {op: Squeeze, axes: []}}
