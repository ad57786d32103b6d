# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: Unsqueeze
conditions:
  - use: same-memory
proofs:
  - {id: in-place, claim: direct, probe: {after: [Relu]}}
  - id: dynamic
    claim: direct
    probe: {before: [{op: Relu, C: t}], after: [Relu], options: "-c t=8:64:8"}
