# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 2
name: Linger
summary: >-
  What holds for every construct. The attributes go on each quantized node; their scales stand in for trained ones.
results:
  - linger: <3
    attributes: {platform_quant: luna_quant, data_bits: 8, parameter_bits: 8, o_bits: 8, scale_w: 128, scale_o: 32}
  - attributes:
      platform: =target.spelling
      quant_mode: floor_add
      data_bits: 8
      parameter_bits: 8
      o_bits: 8
      scale_w: 128
      scale_o: 32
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
sources:
  linger/onnx/export.py: ["1.1.1", "3.0.4", "3.0.9"]
