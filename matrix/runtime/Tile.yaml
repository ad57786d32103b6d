# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Tile
conditions:
  - id: dtype
    stage: numerics
    tensor: x
    dtype: [int8, float32]
    effect: The kernel reports success and writes nothing.
    advice: Use expand, or 8-bit activations.
    alternative: Expand/direct
    cases: &checked-when-packed
      - {since: "3.0.10", probes: {given: {platform: =target.spelling}}}
      - {platforms: [venus], since: "3.0.10", lifted: true}
  - id: one-per-axis
    stage: run
    holds: repeats.size == x.rank
    says: There must be one repeat count per axis.
    advice: Give repeat as many numbers as the tensor has axes.
    refusal: "3000[02]|[: ]-1"
    probes: {reject: {repeats: "int64 = [2]"}}
    cases: *checked-when-packed
  - use: computed-size
    holds: not repeats.from_dynamic_shape
    shows: [repeats.name]
    probes:
      given:
        options: -c t=4:8:4
        before:
          - {op: Relu, H: t, as: map}
          - Shape
          - {op: Gather, indices: "int64 = [0, 3, 0, 0]", axis: 0}
        x: "@map"
      reject: {repeats: "@last"}
proofs:
  - {id: several-axes, claim: direct, probe: {repeats: "int64 = [2, 1, 2, 3]"}}
  - id: dynamic
    claim: direct
    probe: {x: "int8[1, 8, 't', 4]", repeats: "int64 = [1, 2, 2, 1]", options: "-c t=8:64:8"}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 1, H: 2, W: MOST}}
  - {id: most-copies, claim: direct, probe: {repeats: "int64 = [1, MANY, 2, 1]"}}
