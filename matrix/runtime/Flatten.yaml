# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Flatten
conditions:
  - id: axis
    when: any(reader != 'Reshape' for reader in y.consumers)
    stage: numerics
    holds: prod(x.shape[:axis]) == x.shape[0]
    shows: [axis, x.shape]
    says: Only the first axis may be kept.
    effect: The packer ignores the axis, so the next node works on another shape.
    advice: Use reshape; no retraining is needed.
    alternative: Reshape/direct
    probes: {given: {N: 2, after: [{op: Transpose, perm: [1, 0]}]}, reject: {axis: 2}}
proofs:
  - {id: features, claim: direct}
  - {id: int32, claim: direct, probe: {x: "int32[2, 3, 5]"}}
  - {id: dynamic, claim: direct, probe: {H: t, options: "-c t=8:64:8"}}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 1, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {workspace: 16, C: 1, H: 2, W: MOST}}
