# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: pad-by-joining
summary: Pads by joining constants to the tensor.
grade: exact
removes: [Pad/refused, iqPad/rank, iqPad/value, iqPad/axes, iqPad/channels, iqPad/sample, iqPad/inputs]
order: 25
function: pad_by_joining
probes:
  - {id: zeros, probe: {op: Pad}}
  - {id: value, probe: {op: iqPad, value: "int8 = [3]"}}
