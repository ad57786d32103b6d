# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: resample-by-matrix
summary: Interpolates or averages with a fixed linear layer along each axis.
grade: exact
cost: It takes a transpose for each axis, and fixes the size of the map.
removes: [Resize/unlisted, Resize/dtype, nn.AdaptiveAvgPool2d/output-size, nn.AvgPool2d/kernel]
unless_repaired: [AvgPool2dInt/ceil-mode, AvgPool2dInt/divisor]
replaces:
  - {of: [nn.Upsample], when: mode != 'nearest'}
  - {of: [nn.UpsamplingBilinear2d, nn.AdaptiveAvgPool2d, nn.AvgPool2d]}
order: 18
function: resample_by_matrix
probes:
  - {id: bilinear, forward: "F.interpolate(x, scale_factor=2, mode='bilinear')", input: [1, 8, 8, 8]}
