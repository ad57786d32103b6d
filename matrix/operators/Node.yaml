# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Node
summary: Conditions on every node, whatever its operator.
inputs: []
attributes:
  auto_pad: string
conditions:
  - id: platform-spelling
    platforms: [venus, arcs, venusa]
    thinker: <3.1.0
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
    sources:
      - {thinker: "3.0.10", file: tools/tpacker/graph_optimizer/layout_convert.py}
      - {thinker: "3.1.0", file: tools/tpacker/graph_optimizer/layout_convert.py}
  - id: unread-split
    thinker: ">=3.0.11,<3.1.0"
    graph: marked
    violation: unknown
    holds: "'split' not in marks"
    says: The splitting of large layers was rewritten in Thinker 3.0.11, and is not recorded for this release.
    advice: Run the model with `lnnkb gate`, or record your toolchain with `lnnkb toolchain measure`.
  - id: output-count
    when: "'refused' not in marks"
    graph: marked
    holds: len(outputs) <= recorded_outputs
    shows: [len(outputs)]
    says: The node must not have more outputs than its operator gives.
    advice: Export again, or undo the edit that added the output.
    refusal: ^IndexError in Graph.py:init_tensor
    probes: {given: {op: Relu}, reject: {damage: second-result}}
  - id: missing-input
    when: "'refused' not in marks"
    graph: marked
    holds: len(missing_inputs) == 0
    shows: [missing_inputs]
    says: The node must have every input that its operator needs.
    advice: Export again, or undo the edit that removed the input.
    refusal: in BatchNorm2dInt.py:infer_tensor
    probes:
      given: {op: BatchNorm2dInt}
      reject: {bias: null}
      platforms: [venus]
      because: The probe needs an operator that the platform has.
  - id: blank-input
    when: has('platform') or has('platform_quant')
    holds: len(inputs) == 0 or inputs[-1] is not None
    shows: []
    says: The last input must not have an empty name; the packer takes it for a tensor without elements.
    advice: Leave the input out of the node's list.
    refusal: in Conv2dInt.py:infer_tensor
    probes:
      given: {op: Conv2dInt}
      reject: {damage: operand-blanked}
      platforms: [venus, arcs, venusa]
      because: The probe needs an operator that the platform has.
  - id: definition
    when: "'refused' not in marks"
    graph: marked
    holds: len(definition_faults) == 0
    shows: [definition_faults]
    says: The node's attributes and operands must fit its operator's definition.
    advice: Export again, or undo the edit that changed the node.
    refusal: in (Reshape|Squeeze|Tile|Gather|utils)\.py
    probes:
      given: {op: Reshape}
      reject:
        - {shape: "int64[1, 2] = [1, -1]"}
        - {op: Tile, repeats: "int64[1, 4] = [1, 1, 1, 1]"}
        - {op: Squeeze, axes: [0, 0]}
  - id: divided-input
    platforms: [arcs, venus, venusa]
    graph: marked
    holds: "'divided-again' not in marks"
    says: Two grouped convolutions must not read the same tensor; the packer gives its parts the same names twice.
    advice: Make one of them dense, with zeros between the groups; no retraining is needed.
    refusal: KeyError in Graph.py:add_entry
    probes:
      given: {op: Conv2dInt, group: 2}
      accept: {after: [{op: Conv2dInt, x: "@last.x"}]}
      reject: {after: [{op: Conv2dInt, x: "@last.x", group: 2}]}
  - id: split-shared
    platforms: [arcs, venus, venusa]
    thinker: <3.1.0
    when: "'split' in marks"
    graph: marked
    holds: >-
      all(tensor is None or len(tensor.consumers) == 1 for tensor in inputs[1:])
      or (contains(inputs[1].name, 'weight') and len(inputs[1].consumers) > 1
      and inputs[1].size > constants.shared_weight_values and inputs[1].rank != 3)
    shows: []
    says: A layer that the packer splits must not share its weights or its bias with another node.
    advice: Give each call its own copy of them; no retraining is needed.
    refusal: ^KeyError
    probes:
      given: {op: Conv2dInt, C: 64, M: 64, options: --threshold1 16384}
      accept: {after: [{op: Conv2dInt, M: 64}]}
      reject: {after: [{op: Conv2dInt, M: 64, w: "@last.w", bias: "@last.bias"}]}
  - id: inherited-output
    graph: marked
    violation: unknown
    holds: not ('inherits-output' in marks and 'swapped' in marks)
    says: The packer swaps height and width here, and may lose the output, since it removed a Slice that kept all of it.
    advice: Drop the slice at the model's end, which changes nothing.
    cases:
      - platforms: [arcs, venus, venusa]
        since: "3.0.7"
        violation: fails
        holds: "'swapped-on-trial' not in marks"
        says: >-
          A Slice that keeps everything must not give a graph output here; the packer removes it, and loses the output.
        refusal: KeyError in layout_convert.py:_layout_convert
        probes:
          accept: {op: Conv2dInt, after: [{op: Slice, starts: "int64 = [0]", ends: "int64 = [4]"}]}
          reject: {op: Conv2dInt, after: [{op: Slice, starts: "int64 = [0]", ends: "int64 = [8]"}]}
  - id: auto-pad
    stage: numerics
    violation: unknown
    holds: auto_pad is None or auto_pad in ['NOTSET', 'VALID']
    says: Padding that auto_pad states was not measured; Linger never writes it.
    advice: Write the pads in numbers.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/load_model.py}
  - {thinker: "3.0.4", file: tools/tpacker/resource_packer/_type/_tTensor.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
  - {thinker: "3.1.0", file: tools/tpacker/resource_packer/_type/_tTensor.py}
