# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Expand
summary: Repeats axes of size 1 up to a shape.
origin:
  torch: [Tensor.expand]
inputs: [x, shape]
shape: expand
value: repeat
folds: all_constant and not y.dynamic
example:
  inputs:
    x: int8[1, 8, 1, 4]
    shape: int64 = [1, 8, 3, 4]
claims:
  - use: folded
    probe: {x: "const int8[1, 8, 1, 4]", after: [{op: iqAdd, x: "int8[1, 8, 3, 4]", b: "@last"}]}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: shape
    consequence: true
    tensor: shape
    constant: true
    effect: Tensor.expand exports its shape through Equal and Where, which the packer cannot fold.
    advice: Fold the constants of the exported graph, or use torch.cat.
    refusal: TypeError in Expand.py:infer_tensor
  - id: sizes
    when: shape.constant
    holds: >-
      all(far(own) in [1, far(size)] or far(size) == 1 for own,
      size in zip(with_rank(x.shape, shape.size), with_rank(shape.values, x.rank)))
    shows: [x.shape, shape.values]
    says: Only an axis of the fixed size 1 can be expanded. A slice of a dynamic axis stays dynamic.
    advice: Index with a number and unsqueeze the result; no retraining is needed.
    refusal: Incompatible dimensions for expansion
    probes: {reject: {x: "int8[1, 8, 2, 4]"}}
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Expand.py}]
  - id: fixed-shape
    thinker: ">=3.1.0"
    when: shape.constant
    holds: all(size > 0 and not is_dynamic(size) for size in shape.values)
    says: Every size of the target must be fixed and positive.
    advice: Export at a fixed size.
    refusal: ^AssertionError
    probes: {reject: {shape: "int64 = [1, 8, 0, 4]"}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Expand.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Expand.py}
