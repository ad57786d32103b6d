# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: group-norm-by-layer-norm
summary: Normalises each group with a fixed nn.LayerNorm, and scales with a depthwise convolution.
grade: exact
removes: [InstanceNormalization/unregistered]
replaces:
  - {of: [nn.GroupNorm, nn.InstanceNorm1d, nn.InstanceNorm2d, F.group_norm]}
order: 18
function: group_norm_by_layer_norm
probes:
  - id: groups
    layers: {m: "nn.GroupNorm(16, 16)"}
    forward: m(x) + x
    input: [1, 16, 4, 4]
    platforms: [venusa]
