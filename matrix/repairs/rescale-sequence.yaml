# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: rescale-sequence
summary: >-
  Lets a recurrent layer give its result at the scale of its state. From Linger 3.0.8 on, the next layers were trained
  on that result and now read it so; for an older export, a Requant rescales it.
grade: exact
removes: [LSTMInt/state-scale, GRUInt/state-scale]
order: 30
function: rescale_sequence
constants:
  biased: [LinearInt, Conv1dInt, Conv2dInt, ConvTranspose2dInt]
probes:
  - id: readers
    probe: {op: GRUInt, has_hidden: 0, scale_h: 64, scale_o: 256, after: [{op: LinearInt, scale_o: 64}]}
    since: "3.0.10"
  - id: finer-readers
    probe: {op: GRUInt, has_hidden: 0, scale_o: 32, after: [{op: LinearInt, scale_o: 64}]}
    since: "3.0.10"
  - id: coarser
    probe:
      op: LSTMInt
      before: [{op: iqAdd, C: 64, scale_o: 16}]
      x: int8[1, 16, 16]
      operands: ["const int8[64, 16]", "const int8[64, 16]", "const int32[64]", "const int32[64] ~ 30000"]
      scale_o: 32
