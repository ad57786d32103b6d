# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Squeeze
summary: Drops axes of size 1.
origin:
  torch: [torch.squeeze]
inputs: [x, "axes_input?"]
outputs:
  y:
    packer_shape:
      cases:
        - {thinker: <3.1.0, when: len(y.true_shape) == 1, value: "with_rank(y.true_shape, 2)"}
attributes:
  axes: ints
shape: squeeze
value: same
folds:
  cases:
    - {thinker: ">=3.1.0", value: all_constant}
memory:
  aliases_input: true
example:
  inputs:
    x: int8[1, 8, 1, 4]
  attributes: {axes: [2]}
claims:
  - use: folded
    thinker: ">=3.1.0"
    probe: {x: "const int8[1, 8, 1, 4]", after: [{op: iqAdd, x: "int8[1, 8, 4]", b: "@last"}]}
  - id: direct
    path: end-to-end
    says: Within one memory it shares its input's buffer.
conditions:
  - id: axes-input
    holds: axes_input is None
    says: The axes must be an attribute, as up to opset 12.
    advice: Export with opset 12, or use reshape.
    alternative: Reshape/direct
    refusal: Squeeze expects exactly one input
    probes: {reject: {axes: null, axes_input: "int64 = [2]"}}
    cases:
      - since: "3.1.0"
        holds: axes_input is None or axes_input.constant
        says: The axes must be an attribute or a constant.
        advice: Write the axes as numbers.
        refusal: must be constant
        probes:
          given: {axes: null}
          accept: {axes_input: "int64 = [2]"}
          reject: {axes_input: "raw int64[1]"}
  - id: axes
    holds: axes is None or all(far(x.shape[axis]) == 1 for axis in axes)
    shows: [x.shape, axes]
    says: Each squeezed axis must have the fixed size 1. A slice of a dynamic axis stays dynamic.
    advice: Index with a number, as in x[:, -1]. If an earlier finding changes a shape, mend that first.
    refusal: Cannot squeeze axis 1 with size 8
    probes: {reject: {axes: [1]}}
  - use: one-memory
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Squeeze.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Squeeze.py}
