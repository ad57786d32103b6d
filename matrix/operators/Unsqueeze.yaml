# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Unsqueeze
summary: Inserts axes of size 1.
origin:
  torch: [torch.unsqueeze]
inputs: [x, "axes_input?"]
attributes:
  axes: ints
shape: unsqueeze
value: same
folds: all_constant
memory:
  aliases_input: true
example:
  inputs:
    x: int8[1, 8, 4]
  attributes: {axes: [2]}
claims:
  - use: folded
    probe: {x: "int64[] = -1", axes: [0], after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]}
  - id: direct
    path: end-to-end
    says: Within one memory it shares its input's buffer.
conditions:
  - id: axes-input
    holds: axes_input is None
    says: The axes must be an attribute, as up to opset 12.
    advice: Export with opset 12, or use reshape.
    alternative: Reshape/direct
    refusal: Unsqueeze operation requires exactly one input
    probes: {given: {axes: null}, accept: {axes: [2]}, reject: {axes_input: "int64 = [2]"}}
    cases:
      - since: "3.0.10"
        holds: axes_input is None or axes_input.constant
        says: The axes must be an attribute or a constant.
        advice: Write the axes as numbers.
        refusal: TypeError in Unsqueeze.py|must be constant
        probes: {accept: {axes_input: "int64 = [2]"}, reject: {axes_input: "raw int64[1]"}}
  - id: axes
    thinker: <3.0.8
    attribute: axes
    min: 0
    advice: Count the axis from the front, as in unsqueeze(3) for unsqueeze(-1).
    refusal: TypeError in Unsqueeze.py:infer_tensor
  - use: one-memory
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Unsqueeze.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Unsqueeze.py}
