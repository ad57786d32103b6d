# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: pad-in-convolution
summary: Moves zero padding into the convolution that follows.
grade: exact
removes: [Pad/refused, Pad/mode, Pad/inputs, "*Pad/rank", "*Pad/channels", "*Pad/sample"]
order: 20
function: pad_in_convolution
constants:
  operators: [Conv1dInt, Conv2dInt]
probes:
  - {id: conv, probe: {op: Pad, value: null, after: [Conv2dInt]}}
