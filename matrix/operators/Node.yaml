# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: Node
summary: Conditions on every node, whatever its operator.
inputs: []
conditions:
  - id: platform-spelling
    platforms: [venus, arcs, venusa]
    thinker: <3.0.14
    when: platform is not None and lower(platform) == target.name
    holds: platform == target.spelling
    says: The platform attribute must be spelled {target.spelling}.
    advice: Correct the spelling in Linger's configuration.
    refusal: for QuantType|Unsupported platform
    probes:
      given: {op: Conv2dInt}
      reject: {platform: ARCS, before: [{op: Quant, platform: ARCS}], dequant: false}
      platforms: [arcs]
      because: The probe misspells one platform.
  - id: empty-attribute
    holds: len(empty_attributes) == 0
    shows: [empty_attributes]
    says: No attribute may be an empty list, as Linger 3 writes for x.squeeze().
    advice: Name the axes, as in x.squeeze(1); no retraining is needed.
    refusal: Cannot parse attribute
    probes: {given: {op: Squeeze}, reject: {axes: []}}
    sources: [{thinker: "3.0.4", file: tools/tpacker/load_model.py}]
  - id: input-count
    violation: unknown
    holds: len(inputs) <= recorded_inputs
    shows: [len(inputs)]
    says: The node has more inputs than its operator's record describes.
  - id: rank
    graph: rewritten
    holds: all(tensor.rank <= 7 for tensor in outputs)
    shows: ["outputs[0].rank"]
    says: A tensor may have 7 dimensions at most.
    advice: Merge neighbouring axes before the operation.
    refusal: in _tTensor.py
    probes:
      given: {op: Reshape}
      accept: {shape: "int64 = [1, 2, 2, 2, 2, 2, -1]"}
      reject: {shape: "int64 = [1, 2, 2, 2, 2, 2, 2, -1]"}
  - id: output-size
    when: all(size >= 0 for size in inputs[0].shape)
    graph: rewritten
    holds: all(size >= 0 for size in outputs[0].shape)
    shows: ["outputs[0].shape"]
    says: The output must not have a negative size.
    advice: Give the layer a larger input, or more padding.
    refusal: ^OverflowError
    probes: {given: {op: Slice}, reject: {starts: "int64 = [6]", ends: "int64 = [2]"}}
    cases:
      - since: "3.0.8"
        probes: {given: {op: iqPad}, reject: {pads: "int64 = [0, 0, -3, 0, 0, 0, -3, 0]"}}
  - id: empty-output
    stage: run
    violation: unknown
    holds: inputs[0].size == 0 or outputs[0].size != 0
    shows: ["outputs[0].shape"]
    says: Tensors without elements were not measured.
    advice: Give the layer a larger input, or more padding.
  - id: swapped-flat
    platforms: [venus, arcs, venusa]
    since: "3.0.7"
    graph: rewritten
    holds: "'swapped-flat' not in marks"
    shows: ["outputs[0].shape"]
    says: A run of layers with height and width swapped must end before a tensor has fewer than four axes.
    effect: Behind a wide map the packer's search puts off transposing back, and then trips over this node.
    advice: Put a pool ahead of this node, which ends the run. A 1x1 MaxPool2d keeps the function.
    refusal: IndexError in Operator.py:layout_convert|Number of axes exceeds
    probes:
      given: {op: Reshape, shape: "int64 = [1, -1]", after: [Relu]}
      accept:
        before:
          - &wide {op: Relu, C: 8, H: 3, W: =limits.band_bytes // 24 + 8}
          - Relu
          - Relu
          - &swapped {op: Conv2dInt, M: 2}
          - {op: MaxPool, kernel_shape: [1, 1], strides: [1, 1]}
      reject: {before: [*wide, Relu, Relu, *swapped]}
    sources: [{thinker: "3.0.10", file: tools/tpacker/graph_optimizer/layout_convert.py}]
  - id: unread-rewrite
    thinker: ">=3.0.14"
    graph: marked
    violation: unknown
    holds: "'swapped' not in marks and 'padded-ahead' not in marks"
    says: Thinker 3.0.4 swaps height and width here, or moves the padding; the files that decide it could not be read.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/load_model.py}
  - {thinker: "3.0.4", file: tools/tpacker/resource_packer/_type/_tTensor.py}
  - {thinker: "3.0.14", file: tools/tpacker/load_model.py}
  - {thinker: "3.0.14", file: tools/tpacker/resource_packer/_type/_tTensor.py}
