# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Split
conditions:
  - id: element-size
    platforms: [arcs, venusa]
    when: prod(x.shape[:axis % x.rank]) > 1 and any(part.shared for part in outputs)
    where: on an inner axis
    stage: numerics
    holds: x.item_bytes == 1
    shows: [x.dtype]
    says: The elements must have 8 bits.
    effect: The kernel leaves the element size out of each row's offset.
    advice: Take each part with a slice; no retraining is needed.
    alternative: Slice/direct
    probes: {given: {axis: 2}, reject: {x: "int16[N, C, H, W]"}}
  - id: count
    stage: numerics
    holds: dims in [None, len(outputs)]
    says: Attribute dims must be the number of outputs.
    effect: The kernel writes that many, and leaves the others untouched.
    advice: Set dims to the number of outputs.
    probes: {given: {split: [2, 3, 3], outputs: 3}, accept: {dims: 3}, reject: {dims: 2}}
proofs:
  - {id: channels, claim: direct}
  - {id: last-axis, claim: direct, probe: {axis: -1, split: [1, 3]}}
  - {id: dynamic, claim: direct, probe: {H: t, options: "-c t=8:64:8"}}
  - id: as-exported
    claim: direct
    since: "3.0.10"
    probe: {dims: null, split: [1, 3, 4], outputs: 3}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2, axis: 3}}
  - {id: tallest, claim: direct, probe: {C: 2, H: MANY, W: 1}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 2, H: 1, W: MOST}}
  - {id: uneven, claim: direct, probe: {H: MOST, W: 64, split: [1, 7]}}
