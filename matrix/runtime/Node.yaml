# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 1
operator: Node
conditions:
  - id: dynamic-shape
    stage: run
    violation: unknown
    when: outputs[0].dynamic
    holds: >-
      outputs[0].producer in ['Conv1dInt', 'Conv2dInt', 'Dequant', 'Flatten', 'Gather', 'LinearInt', 'MaxPool', 'Quant',
      'Relu', 'Requant', 'Reshape', 'Slice', 'SoftmaxInt', 'Split', 'Squeeze', 'Transpose', 'Unsqueeze', 'iqAdd', 'iqCat',
      'iqMul', 'iqSigmoid']
    shows: []
    says: This operator was not measured with a shape that varies at run time.
    advice: Export at a fixed size, or run the sizes that you use on the simulator.
    probes:
      accept:
        op: Conv2dInt
        H: t
        after: [MaxPool, {op: Relu, as: pooled}, Conv2dInt, {op: iqAdd, b: "@pooled"}]
        options: -c t=8:64:8 -s Remove_QuantDequant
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
    says: No tensor's name may contain "workspace"; the packer hands the first such tensor to kernels as their scratch memory.
    advice: Rename the module or tensor.
