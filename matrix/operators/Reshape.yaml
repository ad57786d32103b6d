# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Reshape
summary: Gives a tensor another shape, without moving its values.
origin:
  torch: [torch.reshape, Tensor.view, Tensor.reshape]
inputs: [x, shape]
shape: reshape
value: same
folds: all_constant
let:
  far_sizes: "[far(own if size == 0 else size) for size, own in zip(shape.values, x.shape + shape.values)]"
memory:
  aliases_input: true
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    shape: int64 = [1, -1]
claims:
  - use: folded
    probe:
      x: const int8[8, 4, 4]
      shape: int64 = [1, 8, 4, 4]
      after: [{op: iqAdd, x: "int8[1, 8, 4, 4]", b: "@last"}]
  - id: merged
    when: "'merged' in marks"
    path: fusion-only
    pattern: Another Reshape alone reads it.
    probe: {after: [Reshape]}
  - id: direct
    path: end-to-end
    says: Within one memory it shares its input's buffer.
conditions:
  - id: shape
    consequence: true
    tensor: shape
    constant: true
    advice: Write the sizes as numbers, or take them from x.shape with +, - , * and // only.
    refusal: TypeError in Reshape.py:infer_tensor
  - id: merged-output
    before: merge-reshapes
    holds: not y.is_output or y.consumers != ['Reshape']
    says: A Reshape that gives a graph output must not be read by one more Reshape alone.
    advice: Make both outputs from the tensor before the first reshape.
    refusal: KeyError in layout_convert.py:_layout_convert
    probes:
      given: {after: [Reshape]}
      reject: {options: "--outputs subject.out,Reshape_2.out"}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/transpose_to_reshape.py}
  - id: dynamic-sizes
    when: x.dynamic and any(is_dynamic(size) for size in shape.values)
    holds: all(far(size) in far_sizes for size in x.shape if is_dynamic(size))
    shows: [x.shape, shape.values]
    says: A target that names a dynamic size must keep each dynamic size of the input as an axis of its own.
    advice: Write -1 for the axis that the dynamic size is merged into.
    refusal: Unsupported dimension type
    probes:
      given:
        options: -c t=2:6:2
        before:
          - {op: Relu, H: t, as: map}
          - {op: Shape, as: sizes}
          - {op: Mul, b: "int64 = [1, 1, 1, 1]", as: same}
          - {op: Mul, a: "@sizes", b: "int64 = [1, 1, 4, 1]"}
          - {op: Div, b: "int64 = [1, 1, 1, 4]", as: merged}
        x: "@map"
      accept: {shape: "@same"}
      reject: {shape: "@merged"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Reshape.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Reshape.py}
