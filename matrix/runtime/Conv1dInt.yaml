# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Conv1dInt
let:
  output_channels: w.shape[0]
  prefetched: options.dma_prefetch and not w.shared
conditions:
  # On venusa the early releases get only the smallest pointwise convolutions right, so the other probes start from one.
  - id: pointwise
    platforms: [venusa]
    stage: numerics
    holds: kernel_shape == [1] and pads == [0, 0] and x.shape[1] <= 8 and not depthwise
    shows: [kernel_shape, pads, x.shape, group]
    says: The convolution must be dense, with kernel 1, no padding and at most 8 input channels.
    effect: The packer arranges the weights as for arcs and the kernel pads the wrong axis, so the values are wrong.
    advice: Use a Conv2d on a map of height 1; the weights carry over.
    alternative: Conv2dInt/direct
    probes:
      given: {pads: [0, 0]}
      accept: {kernel_shape: [1]}
      reject:
        - {kernel_shape: [2]}
        - {kernel_shape: [1], pads: [1, 0]}
        - {kernel_shape: [1], C: 9}
        - {kernel_shape: [1], group: 8}
    cases:
      - since: "3.0.9"
        holds: not depthwise
        shows: [group]
        says: The convolution must be dense.
        effect: The packer leaves depthwise weights out of the package, so the values are wrong.
        probes: {given: {}, accept: {}, reject: {group: 8}}
      - {since: "3.0.10", lifted: true}
  - id: dilation
    stage: numerics
    graph: loaded
    holds: dilations == [1] or kernel_shape == [1]
    shows: [dilations]
    says: The convolution must not be dilated.
    effect: The packer drops the dilation, so even the output's length is wrong.
    advice: >-
      On arcs and venusa, use a dilated Conv2d on a map of height 1. On venus, spread the weights over a larger kernel.
    alternative: Conv2dInt/direct
    refusal: values where
    probes:
      given: {pads: [0, 0]}
      accept: {kernel_shape: [1]}
      reject: {kernel_shape: [3], dilations: [2]}
  - use: rounding
    probes: {given: &pointwise {kernel_shape: [1], pads: [0, 0]}}
  - use: luna-quant
  - use: right-shift
    cases:
      - platforms: [arcs, venusa]
        where: unless the output has 32 bits
        probes: {given: {kernel_shape: [1], pads: [0, 0], scale_x: 32, scale_w: 1}}
      - {platforms: [arcs, venusa], when: o_bits == 32, lifted: true}
      - {platforms: [venusa], since: "3.0.10", stage: run, effect: The kernel returns an error., refusal: ret = 30000}
  - use: long-shift
  - use: whole-bias
  - use: weight-buffer
  - use: one-sample
    probes: {given: *pointwise}
  - use: stored-bias
  - use: equal-groups
  - use: adjacent-bias
    probes:
      given:
        before: [{op: Conv1dInt, as: first, kernel_shape: [1], pads: [0, 0]}]
        kernel_shape: [1]
        pads: [0, 0]
        w: "@first.w"
      accept: {options: --dma_prefetch False}
      reject: {}
  - id: sixteen-bits
    platforms: [venusa]
    stage: numerics
    holds: o_bits != 16 and parameter_bits != 16
    says: Neither the weights nor the output may have 16 bits.
    effect: The kernel reports success without writing its output.
    advice: Use 8-bit weights, and an 8- or 32-bit output.
    probes:
      given: *pointwise
      accept: {o_bits: 32}
      reject: [{o_bits: 16}, {parameter_bits: 16}]
    cases:
      - since: "3.0.10"
        stage: run
        holds: parameter_bits != 16
        says: The weights must not have 16 bits.
        effect: The kernel returns an error.
        advice: Use 8-bit weights.
        refusal: ret = 40002
        probes: {accept: {o_bits: 16}, reject: {parameter_bits: 16}}
  - id: four-bits
    stage: numerics
    violation: unknown
    writes_astray: true
    holds: parameter_bits != 4
    says: 4-bit weights pack only in special cases, which were not measured.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    cases:
      - platforms: [venus]
        thinker: ">=3.0.10,<3.1.0"
        violation: fails
        says: The weights must not have 4 bits.
        effect: The packer stores a byte per weight whatever the width, so the kernel reads other values.
        probes: {reject: {parameter_bits: 4, scale_w: 64}}
proofs:
  - {id: pointwise, claim: direct, probe: *pointwise}
  - id: dense
    claim: direct
    probe: {C: 21, M: 7, kernel_shape: [5], strides: [2], pads: [4, 1]}
    cases: &once-mended [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
  - id: long-kernel
    claim: direct
    platforms: [arcs, venusa]
    probe: {C: 96, M: 30, kernel_shape: [12], scale_w: 2048}
    cases: *once-mended
  - id: many-weights
    claim: direct
    platforms: [venusa]
    since: "3.0.9"
    probe: {C: 128, M: 130, L: 8, kernel_shape: [5], scale_w: 2048}
  - id: depthwise
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {C: 19, M: 19, group: 19, kernel_shape: [11], strides: [2], pads: [10, 0]}
  - id: sixteen-bit-output
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {o_bits: 16}
  - id: wide-output
    claim: direct
    probe: {kernel_shape: [1], pads: [0, 0], o_bits: 32}
  - {id: batch, claim: direct, platforms: [venus], probe: {N: 3}}
  - id: dynamic
    claim: direct
    probe: {L: t, kernel_shape: [1], pads: [0, 0], options: "-c t=8:64:8"}
  - {id: groups, claim: grouped, probe: {group: 2, kernel_shape: [1], pads: [0, 0]}}
  - id: pieces
    claim: split
    probe: {L: 1024, M: 72, kernel_shape: [1], pads: [0, 0], options: --threshold2 65536}
  - id: longest
    claim: direct
    probe: {C: 1, M: 1, L: MANY, kernel_shape: [1], pads: [0, 0], scale_w: 64}
  - id: largest-input
    claim: direct
    probe: {C: 64, M: 2, L: MOST, kernel_shape: [1], pads: [0, 0]}
  - id: largest-output
    claim: direct
    probe: {C: 8, M: 256, L: MOST, kernel_shape: [1], pads: [0, 0]}
  - id: most-channels
    claim: direct
    probe: {C: MANY, M: 4, L: 4, kernel_shape: [1], pads: [0, 0], scale_w: 4096}
  - id: most-filters
    claim: direct
    probe: {C: 8, M: MANY, L: 4, kernel_shape: [1], pads: [0, 0]}
  - id: most-weights
    claim: direct
    probe: {C: 512, M: MOST, L: 4, kernel_shape: [1], pads: [0, 0], scale_w: 2048, options: --dma_prefetch False}
  - id: most-samples
    claim: direct
    probe: {N: MANY, C: 2, M: 2, L: 4, kernel_shape: [1], pads: [0, 0], scale_w: 64}
