# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: plain-layer
summary: Puts PyTorch's own module in place of a function or of a subclass, which Linger leaves in float.
grade: exact
removes:
  - nn.Conv?d/function
  - nn.LayerNorm/affine
  - linger.trace_layers/subclass
  - Linger/untracked
  - Gemm/unregistered
  - ConvTranspose/unregistered
  - BatchNormalization/unregistered
  - LayerNormalization/unregistered
  - AveragePool/unregistered
  - Unrecorded/unregistered
  - Clip/refused
replaces:
  - {of: [F.conv2d], by: "nn.Conv2d(x.shape[1], x.shape[1], 3, stride, padding, dilation, groups)"}
  - {of: [F.conv1d], by: "nn.Conv1d(x.shape[1], x.shape[1], 3, stride, padding, dilation, groups)"}
  - {of: [F.linear], by: "nn.Linear(x.shape[-1], x.shape[-1])"}
  - {of: [nn.LayerNorm, F.layer_norm], by: "nn.LayerNorm(normalized_shape, eps=eps)"}
  - of: [nn.AvgPool2d]
    when: divisor_override is None and (count_include_pad or padding in [0, [0, 0]])
    by: nn.AvgPool2d(kernel_size, stride, padding)
  - {of: [nn.MaxPool2d, F.batch_norm, F.embedding, F.conv_transpose2d]}
order: 10
function: plain_layer
probes:
  - {id: function, forward: "F.avg_pool2d(x, 2)", input: [1, 8, 8, 8]}
  - id: subclass
    layers: {m: "type('Own', (nn.Linear,), {})(16, 16)"}
    forward: m(x)
    input: [1, 4, 16]
    around: linear
