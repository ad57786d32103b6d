# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Expand
conditions:
  - id: element-size
    thinker: <3.0.10
    when: prod(y.shape[:y.rank - x.rank]) > 1
    where: with a new leading axis
    stage: numerics
    holds: x.item_bytes == 1
    shows: [x.dtype]
    says: The elements must have 8 bits.
    effect: The kernel multiplies each copy's offset by the element size twice.
    advice: Add the axis with unsqueeze first; no retraining is needed.
    probes:
      given: {shape: "int64 = [2, 8, 4]"}
      accept: {x: "int16[1, 8, 4]"}
      reject: {x: "int16[8, 4]"}
proofs:
  - {id: inner-axis, claim: direct}
  - id: new-axis
    claim: direct
    probe: {x: "int8[8, 1]", shape: "int64 = [3, 8, 4]"}
  - id: dynamic
    claim: direct
    probe: {x: "int8[1, 1, 't', 4]", shape: "int64 = [1, 8, 1, 4]", options: "-c t=8:64:8"}
  - id: wide-new-axis
    claim: direct
    since: "3.0.10"
    probe: {x: "int16[8, 4]", shape: "int64 = [2, 8, 4]"}
  - id: most-channels
    claim: direct
    probe: {x: "int8[1, 1, 1, 4]", shape: "int64 = [1, MANY, 1, 4]"}
  - id: tallest
    claim: direct
    probe: {x: "int8[1, 1, 1, 4]", shape: "int64 = [1, 1, MANY, 4]"}
  - id: widest
    claim: direct
    probe: {workspace: 16, x: "int8[1, 1, 1, MOST]", shape: "int64 = [1, 1, 2, MOST]"}
