# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: clamp-weights
summary: Stores the weights clamped to their declared width, as training saw them.
grade: exact
removes: [Conv2dInt/four-bit-range, LinearInt/four-bit-range, LinearInt/four-bit-values, LayerNormInt/four-bit-range]
order: 10
function: clamp_weights
probes:
  - id: linear
    probe: {op: LinearInt, parameter_bits: 4, scale_w: 64, w: "const int8[16, 32] ~ 11", bias: null}
    thinker: "!=3.0.6"
