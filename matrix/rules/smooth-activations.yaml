# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
conditions:
  - id: smooth-input
    platforms: [venusa]
    since: "3.0.9"
    consequence: true
    holds: x.dtype == 'int8' and x.scale == scale_x
    shows: [x.dtype, x.scale, scale_x]
    says: The input must be int8, at the scale scale_x.
    advice: Use 8-bit activations, keep the tensor quantized between the two layers, and export again.
    refusal: input data type of|Input scale must match
    probes: {reject: [{scale_x: 64}, {x: "int16[1, 8, 4, 4]"}]}
  - id: smooth-attributes
    platforms: [venusa]
    since: "3.0.9"
    holds: has('platform') and o_bits in [None, 8, 16, 32]
    says: The node must carry platform, and o_bits must be 8, 16 or 32.
    advice: Export with Linger's default rounding and 8-bit activations.
    refusal: only supports venusA|output bits must be
    probes: {reject: [{platform: null}, {o_bits: 4}]}
    cases:
      - since: "3.1.0"
        holds:
          - has('platform')
          - has('quant_mode')
          - lower(quant_mode) in ['floor_add', 'luna_quant']
          - o_bits in [None, 8]
        says: The node must carry platform, round by floor_add and give 8 bits.
        refusal: ^AssertionError
        probes: {reject: {quant_mode: floor}}
  - id: smooth-scales
    platforms: [venusa]
    since: "3.0.9"
    stage: numerics
    violation: unknown
    holds: 1 <= scale_x <= constants.finest_scale and 1 <= scale_o <= constants.finest_scale
    says: Attributes scale_x and scale_o must be 1 to {constants.finest_scale}.
  - id: smooth-output
    platforms: [venusa]
    since: "3.0.9"
    stage: numerics
    attribute: o_bits
    one_of: [8]
    effect: The kernel writes 8-bit values into the wider output.
    advice: Set Linger's activation bits to 8; needs retraining.
# QGelu and QSwish, which only venusa has.
claims:
  - id: other-chip
    platforms: [venus, mars, arcs]
    since: "3.0.9"
    path: definition-only
    says: The packer takes it for venusa only.
    refusal: only supports venusA
