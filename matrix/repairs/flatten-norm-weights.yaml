# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: flatten-norm-weights
summary: Joins the axes that a LayerNorm normalises into one.
grade: exact
removes: [LayerNormInt/weight-shape, LayerNormInt/batch, LayerNormInt/rank]
order: 10
function: flatten_norm
probes:
  - id: two-axes
    probe: {op: LayerNormInt, x: "int8[1, 16, 4, 8]", w: "const int8[4, 8] ~ 100", bias: "const int32[4, 8]"}
