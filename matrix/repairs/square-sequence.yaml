# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: square-sequence
summary: >-
  Pads the input of an LSTM with zeros until it has as many steps as features, and drops the added steps afterwards.
grade: exact
cost: A sequence with fewer steps than features takes as long as one with as many.
removes: [LSTMInt/sequence]
order: 75
function: square_sequence
constants:
  longest: 512
probes:
  - id: short
    probe: {op: LSTMInt, before: [{op: iqAdd, C: 64, scale_o: 16}], x: "int8[1, 6, 16]"}
  - id: long
    probe: {op: LSTMInt, before: [{op: iqAdd, C: 64, scale_o: 16}], x: "int8[1, 20, 16]"}
  - id: backward
    probe: {op: LSTMInt, before: [{op: iqAdd, C: 64, scale_o: 16}], x: "int8[1, 6, 16]", go_forward: 0}
