# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: iqPad
let:
  befores: pads.values[:pads.size // 2]
conditions:
  - id: rank
    use: padding-rank
  - id: value
    use: padding-value
  - id: axes
    use: padding-axes
  - use: constant-mode
  - id: channels
    use: padding-channels
  - id: sample
    use: padding-sample
  - id: size
    use: padding-size
  - id: measured
    use: padding-measured
proofs:
  - id: one-channel
    claim: direct
    probe: {C: 1, H: 100, W: 100, pads: "int64 = [0, 0, 1, 2, 0, 0, 3, 0]"}
  - {id: channels, claim: direct, platforms: [venus], probe: {C: 16, H: 60, W: 60}}
  - id: large
    claim: direct
    platforms: [venusa]
    since: "3.0.6"
    probe: {C: 16, H: 62, W: 63, options: --threshold4 4096}
  - id: runs
    claim: streamed
    platforms: [venus, arcs]
    reaches: ran
    probe: {pads: "int64 = [0, 0, 2, 0, 0, 0, 0, 0]", after: [AvgPool2dInt], options: --isstream split_h}
