# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: linear-on-rows
summary: Gives a linear layer its input as a matrix.
grade: exact
removes: [LinearInt/rank, LinearInt/venus-rank, LinearInt/input-rank]
order: 20
function: linear_on_rows
probes:
  - id: rank-four
    probe: {op: LinearInt, x: "int8[1, 2, 4, 32]"}
    thinker: "!=3.0.6"
