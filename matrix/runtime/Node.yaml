# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Node
conditions:
  - id: operand-list
    stage: run
    violation: unknown
    holds: len(inputs) + len(outputs) <= 510
    shows: [len(inputs)]
    says: The runtime's list of a node's tensors holds 512, with its buffers, and it writes further ones past the end.
    advice: Concatenate in groups, and then concatenate the groups; no retraining is needed.
  - id: measured-size
    stage: run
    violation: unknown
    holds: len(beyond_measured) == 0
    shows: ["beyond_measured[0]"]
    says: A node must lie within the sizes that were measured, because kernels go wrong at other sizes.
    advice: Run `lnnkb gate` with a simulator, or use a smaller tensor.
  - id: dynamic-shape
    when: outputs[0].dynamic
    stage: run
    violation: unknown
    holds: >-
      outputs[0].producer in ['AvgPool2dInt', 'BatchNorm2dInt', 'BmmInt', 'Conv1dInt', 'Conv2dInt',
      'ConvTranspose2dInt', 'Dequant', 'Expand', 'Flatten', 'Gather', 'LinearInt', 'MaxPool', 'Quant', 'Relu',
      'Requant', 'Reshape', 'Slice', 'SoftmaxInt', 'Split', 'Squeeze', 'Tile', 'Transpose', 'Unsqueeze', 'iqAdd',
      'iqCat', 'iqMul', 'iqSigmoid', 'iqTanh']
    shows: []
    says: This operator was not measured with a shape that varies at run time.
    advice: Export at a fixed size, or run the sizes that you use on the simulator.
    probes:
      accept:
        op: Conv2dInt
        H: t
        group: 2
        C: 16
        after:
          - MaxPool
          - {op: Relu, as: pooled}
          - ConvTranspose2dInt
          - AvgPool2dInt
          - BatchNorm2dInt
          - {op: iqAdd, b: "@pooled"}
          - {op: iqMul, b: "@pooled"}
          - Transpose
          - {op: Reshape, shape: "int64 = [1, -1, 8]"}
          - {op: BmmInt, b: "const int8[1, 8, 8]", scale_o: 8}
        options: -c t=8:64:8 -s Remove_QuantDequant
    cases:
      - platforms: [venusa]
        since: "3.0.10"
        when: outputs[0].producer in ['BatchNorm1dInt', 'GluInt', 'QGelu', 'QSwish']
        lifted: true
  - id: smallest-size
    when: outputs[0].dynamic
    stage: run
    violation: unknown
    holds: all(least(size) >= 1 for size in outputs[0].shape)
    shows: ["[least(size) for size in outputs[0].shape]"]
    says: At the minimum of -c this output has no elements, and kernels fail on that.
    advice: Raise the minimum of -c to the shortest input that you will feed.
  - id: streaming
    stage: numerics
    graph: marked
    violation: unknown
    holds: "'streamed' not in marks"
    shows: [options.isstream]
    says: Whether streamed chunks add up to the whole sequence depends on every layer's window, which is not judged.
    advice: Run `lnnkb gate` with a simulator; it compares 20 chunks with the whole sequence.
  - id: swapped-map
    since: "3.0.7"
    when: >-
      'stranded' in marks and 'swapped' in marks
      or 'stranded' in marks and outputs[0].producer not in ['MaxPool', 'AvgPool2dInt']
      or 'swapped' in marks and outputs[0].producer not in
      ['Conv2dInt', 'ConvTranspose2dInt', 'MaxPool', 'AvgPool2dInt']
    where: on a map that the packer swaps for a neighbour's sake
    stage: numerics
    violation: unknown
    holds: >-
      all(tensor.constant or tensor.shape[2:] == outputs[0].shape[2:] for tensor in inputs if tensor is not None)
      and (outputs[0].producer in ['BatchNorm2dInt', 'Dequant', 'Quant', 'Relu', 'Requant', 'iqSigmoid', 'iqTanh']
      or outputs[0].producer in ['Split', 'iqAdd', 'iqCat', 'iqMul', 'iqSub'] and 'stranded' not in marks
      and all(not tensor.constant or prod(tensor.shape[-2:]) == 1 for tensor in inputs))
    shows: []
    says: The node must work on each pixel alone; the packer does not swap its axes or constants with the map.
    advice: Put a pool ahead of this node, which ends the run. A 1x1 MaxPool2d keeps the function.
  - id: swapped-output
    since: "3.0.7"
    stage: numerics
    violation: unknown
    holds: "'swapped-output' not in marks"
    shows: []
    says: No output may branch off between two runs of swapped layers; the packer leaves the map swapped there.
    advice: Export the branch as a model of its own, or use a narrower map.
  - id: workspace-name
    stage: run
    violation: unknown
    holds: not contains(tensor_names, 'workspace')
    shows: []
    says: >-
      No tensor's name may contain "workspace"; the packer hands the first such tensor to kernels as their scratch
      memory.
    advice: Rename the module or tensor.
