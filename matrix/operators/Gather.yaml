# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Gather
summary: Picks entries of a tensor along one axis by index, as an embedding does.
origin:
  torch: [nn.Embedding, torch.index_select]
inputs: [x, indices]
outputs:
  y: {scale: x.scale if scale_o is None or scale_o < 0 else scale_o}
attributes:
  axis: {type: int, default: 0}
shape: gather
value: gather
folds: all_constant
memory:
  storage:
    x: {bytes: x.bytes, stored_bytes: "ceil_div(x.size, 2) if parameter_bits == 4 and x.dtype == 'int8' else x.bytes"}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    indices: int64 = [3, 0]
  attributes: {axis: 1}
claims:
  - use: folded
    probe: {x: "int64 = [-1, 9, 9, 1]", axis: 0, after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: axis
    holds: -x.rank <= axis < x.rank
    says: The axis must be within the rank.
    advice: Export again.
    refusal: Axis out of bounds
    probes: {reject: {axis: 4}}
  - id: whole-indices
    thinker: <3.1.0
    when: all_constant
    holds: indices.dtype not in ['float16', 'float32', 'float64', 'uint64']
    shows: [indices.dtype]
    says: The indices into a constant or a shape must be whole numbers that fit int64.
    advice: Pass the indices as torch.long.
    refusal: TypeError in Gather.py:infer_tensor
    probes:
      given: {op: iqAdd, x: "int8[1, 8, 4, 4]", b: "@picked", scale_y: 32}
      accept:
        before:
          - {op: Gather, as: picked, x: "const int8[1, 8, 4, 4]", axis: 0, indices: "int64 = [0]"}
      reject:
        before:
          - {op: Gather, as: picked, x: "const int8[1, 8, 4, 4]", axis: 0, indices: "float32 = [0]"}
  - use: scale-o
    required: false
    probes: {accept: {scale_o: 32}}
  - use: four-bit-range
    platforms: []
    holds: min(x.values) >= -8 and max(x.values) <= 7
    shows: [min(x.values), max(x.values)]
    probes:
      given: {platform: =target.spelling, parameter_bits: 4, axis: 0, indices: "raw int64[1, 4]"}
      accept: {x: "int8[2, 2] = [-8, 7, 0, 1]"}
      reject: [{x: "int8[2, 2] = [-9, 7, 0, 1]"}, {x: "int8[2, 2] = [-8, 8, 0, 1]"}]
    cases: [{platforms: [venus, mars, venusa], since: "3.1.0", lifted: true}]
  - id: indices
    thinker: ">=3.1.0"
    when: indices.constant
    holds: min(indices.values) >= -1 and max(indices.values) < x.shape[axis]
    shows: [indices.values]
    says: A constant index must be -1, or lie within the axis.
    advice: Count the index from the front.
    refusal: ^AssertionError
    probes: {accept: {indices: "int64 = [-1]"}, reject: {indices: "int64 = [-2]"}}
  - id: kept-scale
    thinker: ">=3.1.0"
    when: scale_o is not None and scale_o > 0
    holds: scale_o == (x.scale if scale_w is None else scale_w)
    says: Attribute scale_o must be the scale of the data, or scale_w.
    advice: Give the embedding's output the scale of its table.
    refusal: ^AssertionError
    probes: {reject: {scale_o: 64}}
  - id: table-bits
    thinker: ">=3.1.0"
    holds: >-
      parameter_bits in [None, 8] or
      (parameter_bits == 4 and target.family == 'arcs' and prod(x.shape[axis:][1:]) % 2 == 0)
    says: The table must have 8 bits. On arcs it may have 4, with entries of even length.
    advice: Use 8-bit weights for the embedding.
    refusal: ^AssertionError
    probes: {reject: {parameter_bits: 16}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Gather.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Gather.py}
