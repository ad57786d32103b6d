# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Gather
conditions:
  - id: negative-index
    when: indices.constant
    stage: numerics
    holds: min(indices.values) >= -1
    says: The only negative index may be -1.
    effect: The kernel reads before the start of the row.
    advice: Count from the front; no retraining is needed.
    probes: {accept: {indices: "int64 = [-1]"}, reject: {indices: "int64 = [-2]"}}
  - id: index-type
    stage: run
    tensor: indices
    dtype: [int64, int32]
    advice: Pass the indices as torch.long.
    refusal: "40002"
    probes: {reject: {indices: "int16 = [3, 0]"}}
    cases: [{platforms: [venus], thinker: <3.0.5, stage: numerics, refusal: ""}]
  - id: four-bits
    when: parameter_bits == 4
    where: with a 4-bit table
    stage: numerics
    holds: indices.dtype == 'int64' and prod(x.shape[axis % x.rank + 1:]) % 2 == 0
    shows: [indices.dtype, x.shape]
    says: The indices must be int64 and the rows of even length.
    advice: Set Linger's weight bits to 8 for the embedding.
    probes:
      given:
        x: const int8[10, 16] ~ 7
        indices: raw int64[1, 5]
        axis: 0
        parameter_bits: 4
        platform: =target.spelling
      reject: [{indices: "raw int32[1, 5]"}, {x: "const int8[10, 15] ~ 7"}]
    cases:
      - platforms: [venus]
        where: ""
        holds: "False"
        shows: [parameter_bits]
        says: The table must not have 4 bits; the kernel does not unpack it.
        probes: {accept: {parameter_bits: 8}, reject: {}}
  - use: computed-size
    holds: not indices.from_dynamic_shape
    shows: [indices.name]
    probes:
      given:
        options: -c t=4:8:4
        before:
          - {op: Relu, H: t, as: map}
          - Shape
          - {op: Gather, indices: "int64 = [3]", axis: 0}
        x: "@map"
      reject: {indices: "@last"}
  - id: index-range
    when: indices.constant and x.dynamic
    stage: numerics
    violation: unknown
    holds: all(least(index) < least(x.shape[axis]) for index in indices.values)
    shows: [max(indices.values), "least(x.shape[axis])"]
    says: At the minimum of -c an index lies beyond its axis, which the kernel does not check.
    advice: Raise the minimum of -c to the shortest input that you will feed.
proofs:
  - {id: channels, claim: direct}
  - id: last-axis
    claim: direct
    probe: {x: "int16[3, 5, 8]", indices: "int64 = [0, 2, 4, 6]", axis: -1}
  - id: embedding
    claim: direct
    probe: {x: "const int8[100, 24]", indices: "raw int64[1, 9]", axis: 0, platform: =target.spelling}
  - {id: dynamic, claim: direct, probe: {H: t, options: "-c t=8:64:8"}}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 4, H: MANY, W: 1}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 4, H: 1, W: MOST}}
  - id: most-indices
    claim: direct
    probe: {workspace: 16, x: "const int8[100, 8]", indices: "raw int64[1, MOST]", axis: 0, platform: =target.spelling}
  - id: most-scalars
    claim: direct
    probe: {workspace: 16, x: "const int8[100]", indices: "raw int32[MOST]", axis: 0, platform: =target.spelling}
