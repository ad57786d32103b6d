# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: nearest-resizing
summary: Resizes by repeating the nearest pixel.
grade: substitution
removes: [Resize/unlisted, Resize/dtype]
replaces:
  - {of: [nn.Upsample, nn.UpsamplingBilinear2d], by: "F.interpolate(x, size, scale_factor)"}
order: 17
function: nearest_resizing
probes:
  - {id: bilinear, forward: "F.interpolate(x, scale_factor=2, mode='bilinear')", input: [1, 8, 8, 8]}
