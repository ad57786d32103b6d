# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqSigmoid
summary: Logistic function of a quantized tensor, by table.
names: [QSigmoid]
origin:
  torch: [torch.sigmoid, nn.Sigmoid]
  onnx: [Sigmoid]
quantized: true
outputs:
  y: {dtype: "'int8'", scale: scale_o}
shape: same
let:
  # For each value: the bytes of its widened copies, and of its copies on the way from and to PSRAM.
  widened_item: 6 if target.family == 'venusa' and x.dtype == 'int8' else 4
  staged_item: (0 if x.shared else x.item_bytes) + (0 if y.shared else 1)
memory:
  workspace:
    value: 4 * x.bytes
    cases:
      - {platforms: [venus], value: 0 if x.scale == constants.table_input_scale else 2 * x.bytes}
      - {since: "3.0.6", value: 0 if x.scale == 2 ** 27 and x.dtype == 'int32' else 4 * x.size}
      - {platforms: [venusa], since: "3.0.6", when: x.dtype == 'int8', value: 6 * x.size}
      - {platforms: [venusa], since: "3.0.9", value: "min(align(2 * x.size, 4) + 4 * x.size, constants.workspace_cap)"}
      - {platforms: [arcs], since: "3.0.11", value: "min(align(2 * x.size, 4) + 4 * x.size, constants.workspace_cap)"}
      - {since: "3.1.0", value: "min(x.size * (widened_item + staged_item), constants.workspace_cap)"}
      - {platforms: [venus], since: "3.0.6", value: 0 if x.scale == constants.table_input_scale else 2 * x.size}
example:
  sizes: {N: 1, F: 64}
  inputs:
    x: int8[N, F]
  attributes: {data_bits: =8 * x.item_bytes, o_bits: 8, scale_x: =x.scale, scale_o: 128}
  per_platform: {venus: {x: "int16[N, F] @ 2048"}}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: input
    platforms: [venus, arcs, venusa]
    consequence: true
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: input data type of iqSigmoid must be
    cases:
      - {platforms: [venus], dtype: [int16], advice: Give the layer before it a 16-bit output; needs retraining.}
      - {platforms: [arcs], thinker: <3.0.6, lifted: true}
      - {platforms: [venusa], thinker: <3.0.9, lifted: true}
      - {platforms: [venusa], since: "3.1.0", lifted: true}
      - {platforms: [arcs], since: "3.1.0", when: x.dtype == 'int32' and scale_x == 2 ** 27, lifted: true}
  - id: output-bits
    since: "3.0.6"
    thinker: <3.1.0
    attribute: o_bits
    one_of: [8]
    advice: Give the sigmoid an 8-bit output; needs retraining.
    refusal: output type must be int8
  - use: scale-x
  - use: scale-o
  - use: known-input-scale
  - id: placement
    platforms: [venus, arcs, venusa]
    graph: rewritten
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    advice: Raise --threshold4, or name the tensors in -m.
    refusal: AssertionError in iqSigmoid.py:get_workspace
    probes: {reject: [{options: "-m anchor.out:psram"}, {options: "-m subject.out:psram"}]}
    cases:
      - {platforms: [arcs, venusa], thinker: <3.0.6, lifted: true}
      - platforms: [venusa]
        holds: y.shared
        says: The output must lie in shared memory.
        probes: {reject: {options: "-m subject.out:psram"}}
      - {platforms: [venusa], since: "3.0.9", lifted: true}
      - thinker: ">=3.0.10,<3.1.0"
        holds: x.shared
        says: The input must lie in shared memory.
        probes:
          accept: {options: "-m subject.out:psram"}
          reject: {options: "-m anchor.out:psram"}
      - {platforms: [arcs], since: "3.0.11", lifted: true}
  - use: table-output
  - id: coarsest-input
    thinker: ">=3.1.0"
    holds: scale_x >= 0.125
    says: The input's scale must be at least 1/8.
    advice: Clamp the input during training.
    probes: {only: neither, because: Trained models do not come near it.}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqSigmoid.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/iqSigmoid.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/iqSigmoid.py}
