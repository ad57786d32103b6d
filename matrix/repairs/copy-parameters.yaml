# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: copy-parameters
summary: Gives a layer its own copy of the weights that it shares with another.
grade: exact
removes: ["*/adjacent-bias", Node/split-shared]
order: 20
function: copy_parameters
probes:
  - id: conv
    probe: {op: Conv2dInt, before: [{op: Conv2dInt, as: first}], w: "@first.w"}
  - id: split
    probe:
      op: Conv2dInt
      C: 64
      M: 64
      after: [{op: Conv2dInt, M: 64, w: "@last.w", bias: "@last.bias"}]
      options: --threshold1 16384
