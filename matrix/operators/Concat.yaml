# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Concat
summary: Joins tensors along one axis, without regard to scales.
inputs: [parts*]
attributes:
  axis: int
shape: concat
value: concat
folds: all_constant
example:
  inputs:
    parts: ["int8[1, 8, 4, 4]", "int8[1, 8, 4, 4]"]
  attributes: {axis: 0}
claims:
  - use: folded
    probe: &sizes
      parts: ["int64 = [1]", "int64 = [-1]"]
      after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]
  - use: unlisted
    advice: Call torch.cat on tensors that all come from quantized layers, so that Linger exports iqCat.
    alternative: iqCat/direct
conditions:
  - id: inputs
    holds: len(parts) >= 2
    shows: [len(parts)]
    says: It must join at least two tensors, even when it is folded.
    advice: Write the size as a number, or fold the constants of the exported graph.
    refusal: Concat requires at least two input tensors
    probes: {given: *sizes, reject: {parts: ["int64 = [-1]"]}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Concat.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Concat.py}
