# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: Linger
summary: >-
  What holds for every construct. The attributes go on each quantized node; their scales stand in for trained ones.
results:
  - attributes:
      platform: =target.spelling
      quant_mode: floor_add
      data_bits: 8
      parameter_bits: 8
      o_bits: 8
      scale_w: 128
      scale_o: 32
    cases:
      - linger: <3
        attributes: {platform_quant: luna_quant, data_bits: 8, parameter_bits: 8, o_bits: 8, scale_w: 128, scale_o: 32}
conditions:
  - id: platform
    platforms: [arcs, mars, venusa]
    stage: pack
    linger: <3
    once: true
    says: Linger 1 exports for venus only.
    effect: Its nodes name no platform, so the packer takes the graph for venus.
    advice: Use Linger 3, and set linger.QUANT_CONFIGS.platform.
  - id: requantized
    when: "'requantized' in marks"
    stage: pack
    linger: <=3.0.4
    source: linger/onnx/update_dequant.py
    says: Linger loses track of the tensor here, and then puts a Dequant on the weights of the next layer.
    advice: >-
      Use the module form where there is one, such as nn.MaxPool2d, and slices in place of chunk. Else use Linger 3.0.9.
    alternative: Quant/direct
  - id: shared-layer
    when: "'shared' in marks"
    linger: ==3.0.4
    says: A layer with weights may be called only once.
    effect: The export stops with "Item to delete not in list".
    advice: Give each call a layer of its own, or use Linger 3.0.9.
  - id: first-operation
    when: "'on-input' in marks and op_type in ['Relu', 'Sigmoid', 'BatchNormalization']"
    linger: <=3.0.4
    source: linger/layer_tracer.py
    says: The model may not begin with a batch norm, a ReLU or a sigmoid.
    effect: linger.trace_layers stops with a KeyError.
    advice: Apply it before the model, or use Linger 3.0.9.
  - id: keywords
    when: "'keywords' in marks and 'quantized' in marks"
    linger: ">=3"
    source: linger/quant/ops/qtensor/qtensor_ops.py
    says: Linger takes the arguments of this call by position only.
    effect: The first forward pass stops with a TypeError.
    advice: Leave the keywords out, as in x.flatten(1) for x.flatten(start_dim=1).
  - id: container
    when:
      - "'in-container' in marks"
      - "'quantized' in marks"
      - op_type in ['Add', 'Mul', 'Concat', 'MatMul', 'Sigmoid', 'Tanh', 'Softmax', 'Swish', 'Gelu']
    linger: ">=3"
    source: linger/quant/ops/qtensor/qtensor_ops.py
    says: Linger adds a module for this call to the Sequential, ModuleList or ModuleDict whose forward method makes it.
    effect: The next loop over that container meets it, and stops.
    advice: Derive the class from nn.Module, and hold the container in an attribute.
  - id: untracked
    when: "'strands' in marks"
    stage: pack
    linger: ">=3.0.9"
    source: linger/quant/ops/qtensor/qtensor_ops.py
    says: Linger loses track of the tensor here, and leaves the next operation on it in float.
    advice: Use the module form, such as nn.MaxPool2d or nn.ReLU6; slices for torch.chunk; permute for x.T; no clone.
  - id: mixed-calls
    when: "'mixed-calls' in marks"
    linger: ">=3.0.9"
    source: linger/quant/ops/qmodule/qmodule.py
    says: A layer may not be called first on a float tensor and then on a quantized one.
    effect: The export stops with "invalid quant/dequant boundaries".
    advice: Pass the model's input through one layer first, such as nn.AvgPool2d(1).
  - id: in-place
    when:
      - "'in-place' in marks"
      - "'quantized' in marks"
      - len(y.consumers) > 0
      - op_type not in ['Add', 'Mul', 'Relu', 'Sigmoid', 'Tanh', 'Squeeze', 'Unsqueeze', 'Swish', 'ScatterND']
      - op_type != 'Clip' or 'function' in marks
    linger: ">=3.0.9"
    source: linger/quant/ops/qtensor/qtensor_ops.py
    says: A call that Linger leaves in float may not overwrite a quantized tensor.
    effect: The export stops with "invalid quant/dequant boundaries".
    advice: Leave inplace=True out, and write x = x / y for x /= y.
  - id: in-place-result
    when: "'read-again' in marks and ('quantized' in marks or 'through-view' in marks) and op_type != 'ScatterND'"
    stage: numerics
    linger: ">=3"
    source: linger/quant/ops/qtensor/qtensor_ops.py
    says: Linger gives the result of an in-place call as a new tensor, and leaves the operand as it was.
    effect: The code that reads the operand later gets the old values, in silence.
    advice: Assign the result and read only that, as in y = y + x or y = torch.relu(y).
  - id: assignment
    when: op_type == 'ScatterND' and 'in-place' in marks and 'quantized' in marks
    linger: ">=3"
    says: Linger cannot export an assignment to a part of a quantized tensor.
    effect: The export stops, or it lacks the assignment.
    advice: Cut out the parts that stay, and join them to the new part with torch.cat.
  - id: cast
    when: "'idle-cast' in marks"
    linger: ">=3.0.9"
    says: A tensor may not go through to(), float() or type_as(), even if that changes nothing.
    effect: The export stops with "invalid quant/dequant boundaries", or it holds a Cast, which the packer refuses.
    advice: Leave the call out.
  - id: hook
    when:
      - "'hooked' in marks"
      - &replaced >-
        'function' not in marks and op_type in
        ['Conv', 'ConvTranspose', 'Linear', 'BatchNormalization', 'LayerNormalization', 'Gather', 'LSTM', 'GRU', 'Relu',
        'Clip', 'Glu', 'Softmax', 'Swish', 'Gelu', 'MaxPool', 'AveragePool', 'GlobalAveragePool']
    stage: numerics
    linger: ">=3"
    source: linger/initialize.py
    says: linger.init replaces this layer, and the new one does not have its hooks.
    effect: What the hooks compute is lost, in silence.
    advice: Move the hook's code into the forward method.
  - id: computed-weights
    when:
      - "'computed-weights' in marks"
      - *replaced
    linger: ">=3"
    source: linger/quant/ops/qmodule/qmodule.py
    says: A layer's weights must be plain parameters, without weight_norm, spectral_norm or pruning.
    effect: linger.init stops with a TypeError, or the layer gets fresh weights.
    advice: Call nn.utils.remove_weight_norm, remove_spectral_norm or prune.remove first.
  - id: by-keyword
    when: "'by-keyword' in marks and op_type not in ['Flatten', 'Reshape', 'Tanh', 'Pad', 'Resize']"
    linger: ">=3"
    source: linger/quant/ops/qmodule/qmodule.py
    says: A layer must be given its input by position, and no other argument.
    effect: The first forward pass stops, or the other argument is ignored.
    advice: Write conv(x) for conv(input=x), and set output_padding in place of output_size.
  - id: second-name
    when:
      - "'second-name' in marks and op_type not in ['Relu', 'Softmax', 'Swish', 'Gelu']"
      - *replaced
    linger: ">=3"
    source: linger/initialize.py
    says: This layer may be held under one name only.
    effect: linger.init replaces it under the first name. Under the other it stays in float, and loses its weights.
    advice: Keep the layer in one attribute or one container.
  - id: shared-scale
    when:
      - "'unlike-ranges' in marks and 'function' not in marks"
      - >-
        op_type in ['Conv', 'ConvTranspose', 'Linear', 'BatchNormalization', 'LayerNormalization', 'AveragePool',
        'GlobalAveragePool']
    stage: numerics
    linger: ">=3.0.9"
    source: linger/quant/quantizer.py
    says: A layer has one scale for all its calls, and one call of this layer gives far larger values than the others.
    effect: The scale follows the mean of the calls, so the largest values are cut off.
    advice: Give each call a layer of its own. The layers may share their parameters.
  - id: input-quantized-twice
    when: "'input-again' in marks"
    stage: numerics
    linger: ">=3.0.9"
    severity: warning
    source: linger/quant/ops/qmodule/qmodule.py
    says: Several layers read parts of one input of the model, and each quantizes its part at a scale of its own.
    effect: The package takes that input at one scale, so the others read wrong values unless training makes all equal.
    advice: Pass the input through one layer first, such as nn.AvgPool2d(1).
sources:
  linger/onnx/export.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
