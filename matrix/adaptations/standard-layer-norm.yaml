# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 2
adaptation: standard-layer-norm
summary: Gives a layer norm the eps that the chip uses.
grade: substitution
removes: [nn.LayerNorm/eps]
order: 25
function: standard_layer_norm
probes:
  - id: eps
    layers: {m: "nn.LayerNorm(16, eps=0.1)"}
    forward: m(x)
    input: [1, 32, 16]
    around: linear
    platforms: [venusa]
