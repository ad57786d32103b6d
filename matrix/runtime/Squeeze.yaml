# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Squeeze
conditions:
  - use: same-memory
  - id: vector
    when: any(reader not in ['Reshape', 'Relu', 'iqSigmoid'] for reader in y.consumers)
    stage: numerics
    violation: unknown
    holds: len(y.true_shape) != 1
    shows: [y.true_shape]
    says: The result must keep at least two axes.
    effect: The packer makes a row of a vector, so the next node counts its axes differently.
    advice: Use reshape; no retraining is needed.
proofs:
  - {id: in-place, claim: direct, probe: {after: [Relu]}}
  - id: dynamic
    claim: direct
    probe: {before: [{op: Relu, C: t, H: 1}], after: [Relu], options: "-c t=8:64:8"}
  - {id: most-channels, claim: direct, probe: {x: "int8[MANY, 1, 1, 2]"}}
  - {id: tallest, claim: direct, probe: {x: "int8[1, MANY, 1, 2]"}}
  - {id: widest, claim: direct, probe: {workspace: 16, x: "int8[1, 2, 1, MOST]"}}
