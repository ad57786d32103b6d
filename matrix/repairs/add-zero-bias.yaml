# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: add-zero-bias
summary: Gives a layer without a bias one of zeros.
grade: exact
removes: [ConvTranspose2dInt/needs-bias, LayerNormInt/bias]
order: 10
function: add_zero_bias
probes:
  - {id: deconv, probe: {op: ConvTranspose2dInt, bias: null}}
