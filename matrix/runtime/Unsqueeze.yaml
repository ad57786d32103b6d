# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Unsqueeze
conditions:
  - use: same-memory
  - id: axes-operand
    since: "3.0.10"
    stage: run
    holds: axes_input is None
    says: Unless the node is folded, the axes must be an attribute, as up to opset 12.
    effect: The packer takes them as a second input, and the kernel refuses that.
    advice: Export with opset 12, or use reshape.
    alternative: Reshape/direct
    refusal: "30000"
    probes: {reject: {axes: null, axes_input: "int64 = [2]"}}
proofs:
  - {id: in-place, claim: direct, probe: {after: [Relu]}}
  - id: dynamic
    claim: direct
    probe: {before: [{op: Relu, C: t}], after: [Relu], options: "-c t=8:64:8"}
  - id: from-the-end
    claim: direct
    since: "3.0.8"
    probe: {axes: [-1], after: [Relu]}
  - {id: most-channels, claim: direct, probe: {x: "int8[MANY, 1, 2]"}}
  - {id: tallest, claim: direct, probe: {x: "int8[1, MANY, 2]"}}
  - {id: widest, claim: direct, probe: {workspace: 16, x: "int8[1, 2, MOST]"}}
  - {id: most-rows, claim: direct, probe: {x: "int8[1, MANY, 2]", axes: [1]}}
