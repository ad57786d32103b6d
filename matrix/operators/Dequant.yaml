# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Dequant
summary: Turns integers back into real values.
inputs: [x, "unused?"]
outputs:
  # The packer leaves the exponent 1 on a float tensor.
  y: {dtype: "'float32'", scale: 2}
shape: same
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
  attributes: {scale_o: =x.scale}
claims:
  - id: removed
    when: "'removed' in marks"
    path: fusion-only
    pattern: It leads to a graph output with no convolution or linear layer on the way. The package then gives integers.
  - id: direct
    path: end-to-end
    says: Inside the graph, or with -s Remove_QuantDequant, it has its own kernel.
    probe: {options: -s Remove_QuantDequant}
conditions:
  - use: scale-o
  - id: input-scale
    when: not x.constant
    consequence: true
    holds: x.scale == scale_o or (x.scale is None and scale_o == 0.5)
    says: The input must come from a node that gives it the scale scale_o.
    advice: Remove the float operation before this node.
    refusal: Input scale does not match expected value
    probes: {reject: {scale_o: 64}}
  - id: constant-input
    consequence: true
    tensor: x
    constant: false
    effect: Linger 3.0.4 puts a Dequant on a layer's weights when a float operation precedes the layer.
    advice: Remove the float operation before the layer, or export with Linger 3.0.9.
    refusal: ^NotImplementedError
    probes: {reject: {x: "const int8[1, 8]", scale_o: 0.5}}
    cases:
      - since: "3.1.0"
        violation: unknown
        says: The packer computes a Dequant of a constant itself; what follows from that is not modelled.
        effect: ""
  - id: returned-twice
    graph: marked
    holds: "'returned-twice' not in marks"
    says: The graph must not list the same output twice.
    advice: Return each tensor once from forward(); no retraining is needed.
    refusal: KeyError in Graph.py:recurse_sort_nodes
    probes: {reject: {options: "--outputs subject.out,subject.out"}}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
  - id: still-read
    graph: marked
    consequence: true
    holds: "'still-read' not in marks"
    says: A Dequant on the way to an output must have one reader, as that reader's first input.
    advice: Move what follows it out of the model, or pass -s Remove_QuantDequant.
    refusal: KeyError in Graph.py:_update_entries
    probes:
      accept: {as: real, after: [Flatten]}
      reject: {as: real, after: [Flatten, {op: Flatten, x: "@real"}]}
  - id: before-fork
    graph: marked
    consequence: true
    holds: "'before-fork' not in marks"
    says: No node with several outputs may follow a Dequant before a convolution or linear layer does.
    advice: Keep the tensor quantized up to that node, or pass -s Remove_QuantDequant.
    refusal: AssertionError in remove_quant_dequant.py:_sort_nodes2
    probes: {given: {dequant: false}, accept: {after: [Flatten]}, reject: {after: [Split]}}
  - id: input
    thinker: ">=3.1.0"
    consequence: true
    holds: x.dtype in ['int8', 'uint8', 'int32'] and 1 <= scale_o <= 2 ** 30
    says: The input must be int8, uint8 or int32, at a scale of 1 to 2^30.
    advice: End the model in an 8- or 32-bit layer, whose values lie within 127.
    refusal: ^AssertionError
    probes: {reject: {x: "int16[1, 8, 4, 4]"}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Dequant.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Dequant.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_quant_dequant.py}
