# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: pad-by-joining
summary: Pads by joining constants to the tensor.
grade: exact
removes:
  [Pad/refused, "*Pad/rank", "*Pad/value", "*Pad/axes", "*Pad/channels", "*Pad/sample", "*Pad/inputs", "*Pad/size",
   Pad/mode]
order: 25
function: pad_by_joining
probes:
  - {id: zeros, probe: {op: Pad, value: null}}
  - id: sequence
    probe: {op: Pad, x: "int8[1, 8, 16]", pads: "int64 = [0, 0, 2, 0, 0, 0]"}
    since: "3.0.5"
  - {id: value, probe: {op: iqPad, value: "int8 = [3]"}}
