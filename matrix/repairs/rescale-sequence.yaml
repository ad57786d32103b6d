# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: rescale-sequence
summary: Lets an LSTM give its result at the scale of its state, and rescales it with a Requant.
grade: exact
removes: [LSTMInt/state-scale]
order: 30
function: rescale_sequence
probes:
  - id: coarser
    probe:
      op: LSTMInt
      before: [{op: iqAdd, C: 64, scale_o: 16}]
      x: int8[1, 16, 16]
      operands: ["const int8[64, 16]", "const int8[64, 16]", "const int32[64]", "const int32[64] ~ 30000"]
      scale_o: 32
