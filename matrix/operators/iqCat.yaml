# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqCat
summary: Joins quantized tensors along one axis, bringing each to the output's scale.
names: [QCat]
origin:
  torch: [torch.cat]
  onnx: [Concat]
quantized: true
inputs: [parts*]
outputs:
  y: {scale: scale_o}
attributes:
  axis: int
  dim: int
  input_scales: {type: floats, per_input: scale_x_}
shape: concat
value: concat
folds: all_constant
let:
  joined_axis: axis if dim is None else dim
  rescales: any(scale != scale_o for scale in input_scales)
  # A negative axis makes the packer count some sizes twice.
  trailing: prod(parts[0].shape[index] for index in range(joined_axis + 1, y.rank))
memory:
  workspace:
    cases:
      - when: rescales and not (y.shared and all(part.shared for part in parts))
        value: trailing * y.shape[joined_axis]
      # The iqCat of a group division has no platform, and is sized as on venus.
      - platforms: [venusa]
        when: "'divide-groups' not in marks"
        value: 0 if y.shared else min(y.size, constants.workspace_cap)
      - platforms: [arcs]
        since: "3.0.11"
        when: "'divide-groups' not in marks"
        value: 0 if y.shared else min(y.size, constants.workspace_cap)
      - {thinker: ">=3.1.0", value: 0}
      - platforms: [arcs, venusa]
        thinker: ">=3.1.0"
        when: rescales and not (y.shared and (target.family == 'venusa' or all(part.shared for part in parts)))
        value: min(max(prod(part.shape[joined_axis:]) for part in parts) * y.item_bytes, constants.workspace_cap)
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    parts: ["int8[N, C, H, W]", "int8[N, C, H, W]"]
  attributes:
    axis: 1
    input_scales: =[32 if part.scale is None else part.scale for part in parts]
    scale_o: =input_scales[0]
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: inputs
    holds: len(parts) >= 2
    shows: [len(parts)]
    says: It must join at least two tensors.
    advice: Drop the torch.cat of a single tensor.
    refusal: iqCat requires at least two inputs, got 1
    probes: {reject: {parts: ["int8[1, 8, 4, 4]"]}}
  - id: axis
    holds: joined_axis is not None and -parts[0].rank <= joined_axis < parts[0].rank
    shows: [joined_axis]
    says: The node must carry axis or dim, within the rank.
    advice: Export again.
    refusal: Missing axis or dim attribute|out of
    probes: {accept: {axis: null, dim: -1}, reject: [{axis: null}, {axis: 4}]}
  - id: dtype
    consequence: true
    holds: all(part.dtype in ['int8', 'int16', 'int32'] for part in parts)
    shows: ["[part.dtype for part in parts]"]
    says: Every input must be int8, int16 or int32.
    advice: Pass each tensor through a quantized layer first.
    refusal: Unsupported data type
    probes: {reject: {parts: ["int8[1, 8, 4, 4]", "float32[1, 8, 4, 4]"]}}
  - id: one-dtype
    platforms: [venus, mars, arcs]
    consequence: true
    holds: all(part.dtype == parts[0].dtype for part in parts) and (parts[0].dtype == 'int8' or not rescales)
    shows: ["[part.dtype for part in parts]", input_scales, scale_o]
    says: The inputs must have one dtype, and only int8 can change its scale.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: All inputs must have the same data type|does not support this data type
    probes:
      reject:
        - {parts: ["int8[1, 8, 4, 4]", "int16[1, 8, 4, 4]"]}
        - {parts: ["int16[1, 8, 4, 4]", "int16[1, 8, 4, 4]"], scale_o: 16}
    cases: [{platforms: [arcs], thinker: ">=3.0.11,<3.1.0", lifted: true}]
  - id: shapes
    holds: all(with_dim(part.shape, joined_axis, 0) == with_dim(parts[0].shape, joined_axis, 0) for part in parts)
    shows: ["[part.shape for part in parts]"]
    says: The shapes must agree on every other axis.
    advice: If an earlier finding changes a shape, mend that first.
    refusal: Incompatible dimensions
    probes: {reject: {parts: ["int8[1, 8, 4, 4]", "int8[1, 8, 4, 2]"]}}
  - use: dynamic-operand
    holds: >-
      all(dynamic_axes(with_dim(part.shape, joined_axis, 0)) == dynamic_axes(with_dim(parts[0].shape, joined_axis, 0))
      for part in parts)
    shows: ["[part.shape for part in parts]"]
    says: Each other axis must be dynamic in every part, or in none.
    probes:
      given: {parts: ["int8[1, 8, 't', 4]", "const int8[1, 8, 8, 4]"]}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
    sources: [{thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqCat.py}]
  - id: input-scales
    consequence: true
    holds: >-
      all(is_power_of_two(scale) and (part.scale is None or part.scale in [0.5, scale]) for part,
      scale in zip(parts, input_scales))
    shows: [input_scales, "[part.scale for part in parts]"]
    says: Each scale_x_N must be a power of two, and the scale that the producer gave that input.
    advice: Keep the tensors quantized up to the torch.cat, and export again.
    refusal: Input scale must match attribute scale_x
    probes: {reject: {input_scales: [32, 64]}}
    cases:
      - platforms: [venusa]
        since: "3.1.0"
        consequence: false
        holds: all(is_power_of_two(scale) for scale in input_scales)
        shows: [input_scales]
        says: Each scale_x_N must be a power of two.
        advice: Train with Linger's power-of-two quantizer; needs retraining.
        refusal: ^AssertionError
        probes: {reject: {input_scales: [32, 12]}}
  - use: scale-o
  - id: part-types
    platforms: [arcs, venusa]
    thinker: ">=3.1.0"
    consequence: true
    holds:
      - all(part.dtype == parts[0].dtype for part in parts)
      - parts[0].dtype != 'int16' or target.family != 'arcs'
    shows: ["[part.dtype for part in parts]"]
    says: The inputs must have one dtype, on arcs not int16.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {parts: ["int8[1, 8, 4, 4]", "int16[1, 8, 4, 4]"]}}
  - use: scale-shift
    holds: scale_o <= min(input_scales) * 2 ** (8 * y.item_bytes - 2)
    says: The output's scale must be at most 64 times an int8 input's.
    probes: {accept: {scale_o: 2048}, reject: {scale_o: 4096}}
  - use: shared-tensors
    platforms: [venus]
    when: rescales
    where: where a scale changes
    holds: y.shared and all(part.shared for part in parts)
    shows: [y.memory]
    probes: {given: {scale_o: 16}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqCat.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/iqCat.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqCat.py}
