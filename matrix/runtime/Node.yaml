# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: Node
conditions:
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
    says: A streamed node carries state from call to call, which was not measured.
    advice: Compare a few chunks with the whole sequence on the simulator.
  - id: workspace-name
    stage: run
    violation: unknown
    holds: all(tensor is None or not contains(tensor.name, 'workspace') for tensor in inputs + outputs)
    shows: []
    says: >-
      No tensor's name may contain "workspace"; the packer hands the first such tensor to kernels as their scratch
      memory.
    advice: Rename the module or tensor.
