# yaml-language-server: $schema=../../schema/discrepancies.schema.json
format_version: 3
tool: Thinker
release: "3.0.4"
discrepancies:
  - file: docs/op_thinker.md
    documented: Conv, MatMul, Softmax, BatchNormalization, LeakyRelu and other standard float operators are supported.
    actual: The packer does not know these names.
    rules:
      - Conv/unregistered
      - MatMul/unregistered
      - Softmax/unregistered
      - BatchNormalization/unregistered
      - LeakyRelu/unregistered
  - file: docs/op_thinker.md
    documented: QLinearConv, QuantizeLinear and ONNX's other quantized operators are supported.
    actual: The packer does not know these names either.
    rules: [QLinearConv/unregistered, QuantizeLinear/unregistered, DequantizeLinear/unregistered]
  - file: docs/op_thinker.md
    documented: Add, Sub, Concat, Max and PRelu are supported.
    actual: The first three work only on constants, and the others not at all.
    rules: [Add/unlisted, Sub/unlisted, Concat/unlisted, Max/refused, PRelu/refused]
  - file: docs/op_thinker.md
    documented: Sigmoid and Tanh are supported.
    actual: Where they pack, the runtime has no kernel for them.
    rules: [Sigmoid/no-kernel, Tanh/no-kernel]
  - file: docs/op_thinker.md
    documented: Squeeze and Unsqueeze follow opset 13.
    actual: That form has the axes as an input, and is refused.
    rules: [Squeeze/axes-input, Unsqueeze/axes-input]
  - file: docs/support_quant_ops.md
    documented: Clip, iqClamp, BatchNorm1dInt and the suffixed LSTM and GRU names are marked "Yes".
    actual: Clip is refused for every dtype, and the packer does not know the others.
    rules: [Clip/refused, iqClamp/unregistered, BatchNorm1dInt/unregistered, LSTMInt_Is8_Is64/unregistered]
  - file: docs/support_quant_ops.md
    documented: GRUInt is marked "Yes".
    actual: It packs, and does not compute a GRU.
    rules: [GRUInt/prefetch, GRUInt/kernel]
  - file: docs/support_quant_ops.md
    documented: A scale is the largest integer divided by the running maximum, so any positive number.
    actual: The packer takes only powers of two.
    rules: [Conv2dInt/scale-w]
  - file: docs/thinker_packer.md
    documented: The option -p chooses the target platform.
    actual: The graph's own attribute chooses it, and -p must agree.
    rules: [Graph/platform]
  - file: docs/thinker_packer.md
    documented: mars is a target platform.
    actual: Nothing can run on it.
    rules: [Conv2dInt/no-runtime, Relu/no-runtime]
  - file: docs/thinker_packer.md
    documented: The option --psramsize sets the usable PSRAM.
    actual: It has no effect; the limit is fixed.
    rules: [Graph/psram]
  - file: docs/thinker_packer.md
    documented: The option --threshold3 limits a linear layer's output.
    actual: It limits the layer's weights.
    rules: [LinearInt/split]
  - file: docs/thinker_packer.md
    documented: The option -m takes the value share-memory.
    actual: That spelling is refused; write share-mem.
    basis: Seen by running the packer.
