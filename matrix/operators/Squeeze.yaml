# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Squeeze
summary: Drops axes of size 1.
origin: {torch: [torch.squeeze]}
inputs: [x, "axes_input?"]
outputs:
  y:
    packer_shape:
      - when: len(y.true_shape) == 1
        value: with_rank(y.true_shape, 2)
attributes:
  axes: ints
shape: squeeze
value: same
memory:
  aliases_input: true
example:
  inputs:
    x: int8[1, 8, 1, 4]
  attributes: {axes: [2]}
claims:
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
  - id: axes
    holds: axes is None or all(x.shape[axis] == 1 for axis in axes)
    says: Each squeezed axis must have size 1.
    advice: If an earlier finding changes a shape, mend that first.
    refusal: Cannot squeeze axis 1 with size 8
    probes: {reject: {axes: [1]}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Squeeze.py}
