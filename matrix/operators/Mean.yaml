# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Mean
summary: The mean of several tensors.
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
    advice: Add them in pairs, and fold the factor into the next layer.
    alternative: iqAdd/direct
    refusal: NotImplementedError in Operator.py:infer_tensor
  - id: refused
    use: unlisted
    thinker: ">=3.1.0"
    graph: loaded
    effect: ""
    advice: Add them in pairs, and fold the factor into the next layer.
    refusal: NotImplementedError|platform
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
