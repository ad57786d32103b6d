# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Quant
summary: Turns real values into integers by a power-of-two scale.
quantized: true
outputs:
  y: {dtype: int_type(data_bits), scale: scale_x}
shape: same
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: float32[N, C, H, W]
  attributes: {data_bits: 8, scale_x: 32}
claims:
  - id: removed
    when: "'removed' in marks"
    path: fusion-only
    pattern: It reads a graph input, directly or through shape operators. The package then takes integers.
    probe: {after: [Relu]}
  - id: direct
    path: end-to-end
    says: Inside the graph, or with -s Remove_QuantDequant, it has its own kernel.
    probe: {after: [Relu], options: -s Remove_QuantDequant}
conditions:
  - id: input
    tensor: x
    dtype: [float32]
    effect: Linger 3.0.4 declares an input int8 when it is also the first operand of a sum or a product.
    advice: Export with Linger 3.0.9, from a float32 example input.
    refusal: Quant only supports float32 to int8 conversion
    probes:
      given: {after: [Relu], options: -s Remove_QuantDequant}
      reject: {x: "raw int8[1, 8, 4, 4]"}
    cases:
      - when: not x.is_input
        consequence: true
        effect: A Dequant is removed when no convolution or linear layer follows it, so this Quant can get integers.
        advice: Remove the float detour before this node, or pass -s Remove_QuantDequant.
        probes: {given: {after: [Relu]}, reject: {before: [Relu]}}
  - use: platform-quant
    platforms: [venus, mars]
    thinker: ==3.0.9
    cases:
      - platforms: [mars]
        probes: {given: {quant_mode: null, platform_quant: luna_quant}}
  - id: kept-rounding
    since: "3.0.10"
    where: where it stays in the graph
    graph: rewritten
    holds: >-
      lower(quant_mode if has('quant_mode') else platform_quant if has('platform_quant') else 'floor_add') in
      constants.rounding_modes
    shows: [quant_mode, platform_quant]
    says: Attribute quant_mode, or else platform_quant, must be a rounding mode or luna_quant.
    advice: Train with luna_quant, or quantize on the host.
    refusal: Unknown enum name.* for RoundMethod
    probes:
      given: {after: [Relu], options: -s Remove_QuantDequant}
      reject: {quant_mode: null, platform_quant: normal_quant}
  - id: bits
    attribute: data_bits
    required: true
    one_of: [8, 16, 32]
    advice: Set Linger's activation bits to 8.
    refusal: Data bits must be 8, 16 or 32
    probes: {given: {after: [Relu]}}
  - use: scale-x
    probes: {given: {after: [Relu]}}
  - id: read-twice
    graph: marked
    holds: "'read-twice' not in marks"
    says: No node may take a quantized graph input as two of its inputs.
    advice: Put a layer between the input and this use, or pass -s Remove_QuantDequant.
    refusal: AssertionError in remove_quant_dequant.py:remove_dquant
    probes:
      accept: {after: [Relu, {op: iqAdd, b: "@last"}, Reshape]}
      reject: {after: [{op: iqAdd, b: "@last"}, Reshape]}
  - id: returned
    graph: marked
    holds: "'returned' not in marks"
    says: The quantized form of a graph input must not be an output.
    advice: Leave it out of the outputs, or pass -s Remove_QuantDequant.
    refusal: in Graph.py:recurse_sort_nodes
    probes: {given: {after: [Relu]}, reject: {damage: first-result-returned}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Quant.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Quant.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
