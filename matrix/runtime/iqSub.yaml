# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqSub
conditions:
  - id: workspace
    stage: run
    holds: staged_inputs > 0 or not y.shared
    shows: [scale_x, scale_y, scale_o, y.memory]
    says: An input must change scale, or a tensor must lie in PSRAM.
    effect: The packer gives the kernel no workspace, and the runtime aborts.
    advice: &negate Multiply the second operand by -1 and add.
    alternative: iqAdd/direct
    refusal: SIGABRT
    probes: {reject: {scale_o: 32}}
  - id: operands
    stage: run
    holds: x.shape == b.shape and x.dtype == b.dtype
    says: Both inputs must have the same shape and dtype.
    advice: Expand the smaller operand first, with expand_as.
    refusal: 4000[02]
    probes:
      accept: {options: "-m subject.out:psram"}
      reject: [{b: "int8[N, C, 1, W]"}, {b: "int16[N, C, H, W]"}]
    cases:
      - platforms: [venus, arcs]
        since: "3.0.5"
        stage: numerics
        effect: The kernel reports success and writes nothing.
        refusal: ""
  - id: output-scale
    stage: run
    holds: scale_o <= scale_x and scale_o <= scale_y
    says: Attribute scale_o must not exceed either input's scale.
    advice: Give the result the smaller of the two input scales.
    refusal: "[34]0000"
    probes: {reject: {scale_o: 64}}
  - id: dtype
    stage: run
    violation: unknown
    tensor: x
    dtype: [int8]
    advice: Use 8-bit activations.
  - id: minuend
    stage: numerics
    holds: not y.shared and (scale_x != scale_o or not x.shared)
    shows: [y.memory, x.memory, scale_x, scale_o]
    says: The output must lie in PSRAM, and the first input must change scale or lie there too.
    effect: The kernel subtracts from whatever the output buffer held, not from the first input.
    advice: *negate
    alternative: iqAdd/direct
    probes:
      accept: &in-psram {options: "-m subject.out:psram"}
      reject: [{}, {options: "-m subject.out:psram", scale_o: 32}]
  - use: rounding
    when: scale_x != scale_o or scale_y != scale_o
    probes: {given: *in-psram}
  - use: stated-width
    probes: {given: *in-psram}
  - use: second-scale
proofs:
  - {id: output-in-psram, claim: direct, probe: *in-psram}
  - id: most-channels
    claim: direct
    probe: {C: MANY, H: 1, W: 2, options: "-m subject.out:psram"}
  - id: tallest
    claim: direct
    probe: {C: 1, H: MANY, W: 2, options: "-m subject.out:psram"}
  - id: widest
    claim: direct
    probe: {C: 1, H: 2, W: MOST, options: "-m subject.out:psram"}
