# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Cast
summary: Converts values to another dtype.
origin:
  torch: [Tensor.to, Tensor.float]
outputs:
  y: {dtype: to}
attributes:
  to: int
shape: same
value: same
folds: all_constant
example:
  inputs:
    x: int8[1, 8, 4, 4]
  attributes: {to: 7}
claims:
  - use: folded
    probe: {x: "int32 = [1, -1]", after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]}
  - id: direct
    thinker: ">=3.1.0"
    path: end-to-end
    says: It has its own kernel.
  - id: unserialisable
    thinker: <3.1.0
    graph: rewritten
    path: definition-only
    says: The packer crashes on a conversion of dtype inside the model.
    advice: >-
      Drop the conversion, or give the model its input in the final dtype.
      The export of F.pad contains such a conversion too.
    refusal: TypeError in Cast.py:serialize
conditions:
  - id: types
    thinker: ">=3.1.0"
    holds: all(it.dtype not in ['bool', 'float16', 'float64'] for it in [x, y])
    shows: [x.dtype, y.dtype]
    says: It converts between float32 and integers only, even where it is folded.
    advice: Drop the conversion.
    refusal: ^AssertionError
    probes: {reject: {to: 9}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Cast.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Cast.py}
