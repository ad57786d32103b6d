# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: GRUInt
summary: One layer and direction of a quantized GRU.
names: [QGRU]
origin:
  torch: [nn.GRU]
  onnx: [GRU]
quantized: true
inputs: [x, operands*]
outputs:
  y: {scale: scale_o, layout: "'NCHW'"}
  hidden:
    dtype:
      value: "'float32'"
      cases:
        - {since: "3.1.0", value: "'int8'"}
    scale: scale_o
attributes:
  hidden_size: int
  input_size: int
  batch_first: int
  go_forward: {type: int, default: 1}
  num_layers: int
  has_hidden: {type: int, means: "Written from Linger 3.0.8 on, which trains each chip's own variant of the cell."}
  scale_iw: float
  scale_hw: float
  scale_h: float
shape: recurrent
let:
  has_state:
    value: false
    cases:
      - {since: "3.0.9", value: len(inputs) == 6}
  w_ih: operands[1 if has_state else 0]
  w_hh: operands[2 if has_state else 1]
  batch: x.shape[0 if batch_first == 1 else 1]
  # Where the packer transposes the weights, it takes the three gates' rows for the hidden size.
  gate_rows: w_hh.shape[0]
memory:
  workspace:
    value: 12 * gate_rows
    cases:
      - {platforms: [arcs, venusa], since: "3.0.5", value: 20 * gate_rows}
      - {since: "3.0.9", value: "28 * w_hh.shape[1] * batch + (x.size if batch_first == 1 and batch != 1 else 0)"}
      - {platforms: [venus], since: "3.0.9", value: "12 * w_hh.shape[1]"}
      - {platforms: [venus], since: "3.0.10", value: 24 * gate_rows}
      - {platforms: [venus], since: "3.1.0", value: 24 * hidden_size}
  prefetched: true
example:
  sizes: {B: 1, T: 8, F: 16}
  inputs:
    x: int8[B, T, F]
    operands:
      - const int8[3 * hidden_size, F]
      - const int8[3 * hidden_size, hidden_size]
      - const int32[3 * hidden_size]
      - const int32[3 * hidden_size]
  attributes:
    hidden_size: 16
    input_size: =x.shape[-1]
    batch_first: 1
    go_forward: 1
    data_bits: 8
    parameter_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_iw: 256
    scale_hw: 256
    scale_h: 128
    scale_o: 128
  variants:
    - platforms: [arcs, venusa]
      since: "3.1.0"
      probe:
        B: 8
        T: 1
        batch_first: 0
        operands:
          - int8[1, 1, 16] @ 128
          - const int8[48, 16]
          - const int8[48, 16]
          - const int32[48]
          - const int32[48]
claims:
  - id: direct
    path: end-to-end
    says: Without an initial state it has its own kernel.
conditions:
  - id: attributes
    requires: [batch_first, hidden_size, input_size]
    advice: Write each attribute out, as Linger does.
    refusal: Missing required attribute
    cases: [{since: "3.0.9", requires: [batch_first, hidden_size, input_size, go_forward]}]
  - id: input
    tensor: x
    rank: 3
    advice: Keep the batch axis.
    refusal: AssertionError in GRUInt.py:infer_tensor
  - id: bias
    holds: len(inputs) >= 4
    shows: [len(inputs)]
    says: The layer must have a bias.
    advice: Use bias=True.
    refusal: GRUInt operator must have more than three inputs
    probes: {reject: {operands: ["const int8[48, 16]", "const int8[48, 16]"]}}
    cases: [{since: "3.1.0", holds: "len(inputs) in [5, 6]", refusal: five or six inputs}]
  - id: operands
    consequence: true
    holds: all(tensor.constant and tensor.rank == 2 and tensor.dtype == x.dtype for tensor in [w_ih, w_hh])
    shows: []
    says: A GRU must be called without an initial state, on 8-bit activations and weights.
    effect: An initial state is taken for a weight.
    advice: Call the GRU without an initial state, with 8-bit activations and weights.
    refusal: AttributeError in GRUInt.py:pack_params
    probes:
      reject:
        operands: ["int8[1, 1, 16]", "const int8[48, 16]", "const int8[48, 16]", "const int32[48]", "const int32[48]"]
    cases:
      - since: "3.0.9"
        says: The weights must be constant matrices of the input's dtype.
        effect: ""
        advice: Use 8-bit activations and weights.
        refusal: data types must be consistent
        probes: {reject: {x: "int16[1, 1, 16]"}}
      - since: "3.1.0"
        holds: >-
          all(tensor.constant and tensor.rank == 2 and tensor.dtype == x.dtype == 'int8' for tensor in [w_ih, w_hh])
        says: Input and weights must be int8.
        refusal: ^AssertionError
  - use: scale-x
  - use: scale-o
  - id: inner-scales
    holds: is_power_of_two(scale_iw) and is_power_of_two(scale_hw) and is_power_of_two(scale_h)
    says: The scales of the weights and of the state must be present and be powers of two.
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: Scale must be a power of 2
    probes: {reject: [{scale_h: 12}, {scale_iw: 12}, {scale_hw: 12}]}
  - use: known-input-scale
  - id: initial-state
    platforms: [arcs, venusa]
    since: "3.1.0"
    holds:
      - len(inputs) == 6
      - operands[0].scale in [None, scale_h]
      - operands[0].dtype == 'int8' or target.family != 'arcs'
    shows: [len(inputs)]
    says: The layer needs an initial state at the scale scale_h, on arcs an int8 one.
    advice: Pass a quantized h0 to the GRU; Linger 3.0.4 drops it.
    refusal: ^AssertionError
    probes:
      reject: {operands: ["const int8[48, 16]", "const int8[48, 16]", "const int32[48]", "const int32[48]"]}
  - id: one-sequence
    platforms: [venus, arcs]
    since: "3.0.10"
    holds: batch == 1
    shows: [x.shape, batch_first]
    says: The batch size must be 1.
    advice: Export with a batch of 1, and run the model once per sequence.
    refusal: requires batch size of 1
    probes: {reject: {B: 2}}
    cases:
      - {platforms: [arcs], thinker: <3.1.0, lifted: true}
      - platforms: [arcs]
        since: "3.1.0"
        holds: batch == 1 and batch_first == 0
        says: The batch size must be 1, and time the first axis.
        advice: Use batch_first=False with a batch of 1.
        refusal: ^AssertionError
        probes: {reject: {x: "int8[2, 2, 16]"}}
  - id: gate-size
    platforms: [venus]
    since: "3.0.10"
    holds: align(max(x.size, gate_rows), 8) * align(3 * gate_rows, 4) <= limits.matrix_right_bytes
    shows: [x.shape, hidden_size]
    says: >-
      The product max(size of the whole input, 3 x hidden_size) x 9 x hidden_size must not exceed
      {limits.matrix_right_bytes}.
    advice: Feed fewer steps at a time, or use fewer features or a smaller state; those need retraining.
    refusal: AssertionError in GRUInt.py:get_workspace
    probes: {accept: [{T: 14}, {T: 1, hidden_size: 34}], reject: [{T: 15}, {T: 1, hidden_size: 35}]}
    cases:
      - since: "3.1.0"
        holds:
          - align(max(input_size, hidden_size), 8) * align(3 * hidden_size, 4) <= limits.matrix_right_bytes
          - min(scale_x * scale_iw, scale_h * scale_hw) >= constants.table_input_scale
          - scale_h <= constants.finest_scale
        says: >-
          Each padded weight matrix must fit {limits.matrix_right_bytes} bytes, and each gate must have a scale of
          {constants.table_input_scale} or more.
        advice: Use fewer features or a smaller state; needs retraining.
        refusal: ^AssertionError
        probes: {accept: {hidden_size: 104}, reject: {hidden_size: 105}}
  - id: stream
    since: "3.0.9"
    when: options.isstream is not None
    where: with --isstream
    holds: has_state
    shows: [len(inputs)]
    says: The layer must have an initial state.
    effect: The packer takes the weights for the state that it wants to carry.
    advice: Leave --isstream out, and pass the state in and out yourself.
    refusal: in op_replace.py:stream_convert
    probes:
      reject: {options: --isstream split_h}
      only: reject
      because: What streaming makes of an initial state is not modelled.
    sources: [{thinker: "3.0.10", file: tools/tpacker/graph_optimizer/op_replace.py}]
  - id: streamed-state
    since: "3.0.9"
    violation: unknown
    holds: options.isstream is None or not has_state
    says: What --isstream makes of an initial state is not modelled.
    advice: Leave --isstream out, and pass the state in and out yourself.
  - id: kept-state-scale
    since: "3.1.0"
    holds: scale_o == scale_h
    says: The output and the hidden state must have one scale.
    advice: Give both one scale before the export; needs calibrating again.
    refusal: ^AssertionError
    probes: {reject: {scale_h: 64}}
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/GRUInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/GRUInt.py}
