# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Resize
summary: Resamples a tensor to another size.
origin:
  torch: [nn.Upsample, F.interpolate]
inputs: [x, "roi?", "scales?", "sizes?"]
attributes:
  mode: {type: string, default: nearest}
  coordinate_transformation_mode: {type: string, default: half_pixel}
  nearest_mode: {type: string, default: round_prefer_floor}
shape: resize
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    roi: const float32[0]
    scales: float32 = [1, 1, 2, 2]
  attributes: {mode: nearest, coordinate_transformation_mode: asymmetric, nearest_mode: floor}
claims:
  - id: direct
    platforms: [venus]
    path: end-to-end
    says: It has a float kernel.
  - use: unlisted
    platforms: [mars, arcs, venusa]
    advice: Upsample with nn.ConvTranspose2d(c, c, 2, stride=2). With unit weights it equals nearest upsampling.
    alternative: ConvTranspose2dInt/direct
conditions:
  - id: fixed-size
    when: scales is not None and scales.size > 0
    holds: not x.dynamic
    shows: [x.shape]
    says: An input that is resized by scales must not have a dynamic size.
    advice: Export at a fixed size.
    refusal: Cannot convert symbols to int
    probes:
      given: {H: t}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
  - id: size
    consequence: true
    holds: scales is not None and (scales.constant if scales.size > 0 else sizes is not None and sizes.constant)
    shows: []
    says: The scales must be a constant input; or an empty one, followed by constant sizes.
    advice: Pass scale_factor as a number, and export with opset 11 or 12.
    refusal: Error in Resize.py:infer_tensor
    probes: {reject: [{scales: "float32[4]"}, {scales: null}]}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Resize.py}
