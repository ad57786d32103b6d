# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Sum
summary: The sum of several tensors.
inputs: [parts*]
shape: broadcast
example:
  inputs:
    parts: ["int8[1, 8, 4, 4]", "int8[1, 8, 4, 4]"]
claims:
  - id: refused
    thinker: <3.1.0
    path: definition-only
    says: The packer registers the name, but cannot infer its output.
    advice: Add them in pairs.
    alternative: iqAdd/direct
    refusal: NotImplementedError in Operator.py:infer_tensor
  - id: refused
    use: unlisted
    thinker: ">=3.1.0"
    graph: loaded
    effect: ""
    advice: Add them in pairs.
    refusal: NotImplementedError|platform
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
