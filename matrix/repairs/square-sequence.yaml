# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: square-sequence
summary: >-
  Pads the input of an LSTM with zeros until it has as many steps as features, and drops the added steps afterwards.
grade: exact
cost: A sequence with fewer steps than features takes as long as one with as many.
removes: [LSTMInt/sequence, LSTMInt/extra-steps]
order: 75
function: square_sequence
constants:
  longest: 512
probes:
  - id: short
    probe: {op: LSTMInt, before: [&roomy {op: Relu, C: 64}], x: "int8[1, 6, 16]"}
    thinker: <3.0.6
  - id: long
    probe: {op: LSTMInt, before: [*roomy], x: "int8[1, 20, 16]"}
    thinker: <3.0.6
  - id: backward
    probe: {op: LSTMInt, before: [*roomy], x: "int8[1, 6, 16]", go_forward: 0}
    thinker: <3.0.6
  - id: features-as-steps
    probe: {op: LSTMInt, before: [*roomy], x: "int8[20, 1, 16]", batch_first: 0}
    platforms: [arcs]
    since: "3.0.6"
