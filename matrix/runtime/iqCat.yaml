# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqCat
let:
  rows: prod(y.shape[:joined_axis % y.rank])
conditions:
  - id: coarser-output
    platforms: [venusa]
    stage: numerics
    holds: max(input_scales) <= scale_o
    shows: [input_scales, scale_o]
    says: No input may have a larger scale than the output.
    effect: The kernel shifts that input by a negative amount, and writes zeros.
    advice: Bring that input to scale_o with a Requant first; no retraining is needed.
    probes:
      accept: {before: [Requant], parts: ["@last", "int8[N, C, H, W] @ 16"]}
      reject: {parts: ["int8[N, C, H, W] @ 32", "int8[N, C, H, W] @ 16"], scale_o: 16}
    cases:
      - {since: "3.0.6", where: on an inner axis, probes: {given: {axis: 2}}}
      - {since: "3.0.6", when: rows == 1, lifted: true}
      - {since: "3.0.9", lifted: true}
  - id: gain
    stage: numerics
    holds: scale_o <= 64 * min(input_scales)
    shows: [input_scales, scale_o]
    says: Attribute scale_o must be at most 64 times each input's scale.
    effect: The factor overflows its 8 bits.
    advice: Bring the branches to similar ranges, with a normalisation layer; needs retraining.
    probes:
      accept: {parts: ["int8[N, C, H, W] @ 64", "int8[N, C, H, W] @ 1"]}
      reject: {parts: ["int8[N, C, H, W] @ 128", "int8[N, C, H, W] @ 1"]}
  - id: nested-rescale
    stage: numerics
    holds: "'skips-rescale' not in marks"
    shows: []
    says: Where it joins only other concatenations, those must not change a scale that it changes again.
    effect: The packer merges them, and the inner one's saturation and rounding are lost.
    advice: Bring the inner results to its scale with a Requant first; no retraining is needed.
    probes:
      given:
        before:
          - {op: iqCat, as: left, parts: ["int8[1, 8, 4, 4] @ 16", "int8[1, 8, 4, 4] @ 32"], scale_o: 32}
          - {op: iqCat, as: right, parts: ["int8[1, 8, 4, 4] @ 16", "int8[1, 8, 4, 4] @ 16"]}
        parts: ["@left", "@right"]
      accept: {scale_o: 32}
      reject: {scale_o: 16}
  - id: wide-parts
    platforms: [arcs, venusa]
    when: y.dtype != 'int8'
    where: for data wider than 8 bits
    stage: numerics
    holds: not rescales and (all(part.size == parts[0].size for part in parts) or (rows == 1 and y.dtype == 'int32'))
    shows: [y.dtype, y.shape, joined_axis]
    says: The parts must share one scale, and be equally long unless they are int32 and joined on the outermost axis.
    effect: The kernel puts the later parts at the wrong offsets.
    advice: Set Linger's activation bits to 8; needs retraining.
    probes:
      accept: {parts: ["int16[2, 8]", "int16[2, 8]"]}
      reject: [{parts: ["int16[2, 8]", "int16[2, 6]"]}]
    cases:
      - platforms: [arcs]
        holds: all(part.size == parts[0].size for part in parts) or (rows == 1 and y.dtype == 'int32')
      - platforms: [venusa]
        probes:
          reject:
            - {parts: ["int16[2, 8]", "int16[2, 6]"]}
            - {parts: ["int16[2, 8] @ 64", "int16[2, 8]"], scale_o: 32}
  - id: same-dtype
    platforms: [venusa]
    stage: run
    holds: all(part.dtype == y.dtype for part in parts)
    shows: ["[part.dtype for part in parts]"]
    says: All inputs must have the same dtype.
    advice: Give all branches the same activation bits; needs retraining.
    refusal: "40002"
    probes: {reject: {parts: ["int8[2, 8]", "int16[2, 8]"]}}
  - id: wide-rescale
    platforms: [venusa]
    when: y.dtype == 'int32'
    stage: run
    holds: not rescales
    shows: [input_scales, scale_o]
    says: Parts of int32 must all have the output's scale.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: "30000"
    probes: {given: {parts: ["int32[1, 8]", "int32[1, 8]"]}, reject: {scale_o: 64}}
  - id: rescale-to-psram
    platforms: [venus]
    when: not y.shared
    where: with the output in PSRAM
    stage: numerics
    holds: all(scale == scale_o for scale in input_scales[:-1])
    shows: [input_scales, scale_o]
    says: The inputs must have the output's scale.
    effect: After a rescaled part the kernel loses its place in the output.
    advice: &keep-shared Raise --threshold4, or bring the inputs to scale_o with a Requant first.
    probes: {given: {options: "-m subject.out:psram"}, reject: {scale_o: 64}}
  - id: last-to-psram
    platforms: [venus]
    stage: numerics
    violation: unknown
    holds: y.shared or input_scales[-1] == scale_o
    shows: [y.memory, input_scales, scale_o]
    says: With the output in PSRAM, the last input must have its scale too.
    advice: *keep-shared
  - id: staged-row
    platforms: [venusa]
    when: rescales and rows > 1 and not y.shared
    stage: run
    violation: unknown
    holds: y.size <= rows * workspace_bytes
    says: A row of a rescaled output in PSRAM must fit the workspace.
    advice: *keep-shared
  - use: rounding
    when: max(input_scales) > scale_o
    probes: {given: {scale_o: 16}}
    cases: [{platforms: [venusa], thinker: <3.0.6, lifted: true}]
  - use: stated-width
    probes: {given: {scale_o: 64}}
proofs:
  - {id: channels, claim: direct, probe: {C: 16, H: 64, W: 64}}
  - id: inner-axis
    claim: direct
    probe: {parts: ["int8[2, 3, 7]", "int8[2, 5, 7] @ 16", "const int8[2, 1, 7]"]}
  - {id: last-axis, claim: direct, probe: {axis: -1}}
  - id: coarser
    claim: direct
    probe: {axis: 2, scale_o: 8}
    cases: [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
  - {id: int32, claim: direct, probe: {parts: ["int32[1, 8]", "int32[1, 5]"]}}
  - {id: dynamic, claim: direct, probe: {H: t, options: "-c t=8:64:8"}}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2, axis: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MOST, axis: 3}}
  - id: uneven
    claim: direct
    probe: {parts: ["int8[1, 8, MOST, 64]", "int8[1, 8, 1, 64]"], axis: 2}
  - id: largest-rescaled
    claim: direct
    probe: {H: MOST, W: 64, parts: ["int8[N, C, H, W]", "int8[N, C, H, W] @ 16"]}
