# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: rescale-before-adding
summary: Brings each input of an iqAdd to the output's scale with a Requant of its own.
grade: exact
removes: [iqAdd/no-workspace]
order: 30
function: rescale_before_adding
thinker: ==3.0.6
probes:
  - {id: both, probe: {op: iqAdd, b: "int8[1, 8, 4, 4] @ 64", scale_o: 16}}
