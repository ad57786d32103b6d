# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Max
summary: The larger of tensors, element by element.
origin:
  torch: [torch.maximum]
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
    advice: For max(x, 0) use ReLU; for the largest in a window, MaxPool.
    alternative: Relu/direct
    refusal: NotImplementedError in Operator.py:infer_tensor
  - id: refused
    use: unlisted
    thinker: ">=3.1.0"
    graph: loaded
    effect: ""
    advice: For max(x, 0) use ReLU; for the largest in a window, MaxPool.
    refusal: NotImplementedError|platform
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Binary_ElementWise_Ops.py}
