# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: batch-norm-instead
summary: Puts a batch norm in place of a group or instance norm.
grade: substitution
removes: [InstanceNormalization/unregistered]
replaces:
  - {of: [nn.GroupNorm], by: nn.BatchNorm2d(num_channels)}
  - {of: [nn.InstanceNorm2d], by: nn.BatchNorm2d(num_features)}
  - {of: [nn.InstanceNorm1d, F.group_norm, F.instance_norm]}
order: 17
function: batch_norm_instead
probes:
  - id: groups
    layers: {m: "nn.GroupNorm(2, 8)"}
    forward: m(x)
    input: [1, 8, 8, 8]
