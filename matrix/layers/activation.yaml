# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: activation
title: Activations
layers:
  - names: [nn.ReLU, F.relu, torch.relu, Tensor.relu]
    parameters: inplace=False
    function: operator
    constants: {op: Relu}
  - names: [nn.ReLU6, F.relu6]
    parameters: inplace=False
    function: clamp
    constants: {bounds: [0, 6]}
  - names: [nn.Hardtanh, F.hardtanh]
    parameters: min_val=-1.0, max_val=1.0, inplace=False
    function: clamp
    marks: {nn.Hardtanh: function}
  - names: [torch.clamp, Tensor.clamp, torch.clip, Tensor.clip]
    parameters: min=None, max=None
    function: clamp
    uses: [{arguments: "0, 6"}]
  - names: [nn.LeakyReLU, F.leaky_relu]
    parameters: negative_slope=0.01, inplace=False
    function: operator
    constants: {op: LeakyRelu, attributes: {alpha: negative_slope}}
  - names: [nn.PReLU]
    parameters: num_parameters=1, init=0.25
    function: prelu
    uses: [{arguments: ""}, {arguments: "16"}]
  - names: [nn.RReLU]
    parameters: lower=0.125, upper=0.333, inplace=False
    same_as: F.leaky_relu(x, (lower + upper) / 2)
  - names: [nn.ELU, F.elu]
    parameters: alpha=1.0, inplace=False
    function: operator
    constants: {op: Elu, attributes: {alpha: alpha}}
  - names: [nn.CELU, F.celu]
    parameters: alpha=1.0, inplace=False
    function: operator
    constants: {op: Celu, attributes: {alpha: alpha}}
  - names: [nn.SELU, F.selu]
    parameters: inplace=False
    function: operator
    constants: {op: Selu}
  - {names: [nn.GELU, F.gelu], parameters: approximate='none', function: gelu}
  - names: [nn.SiLU, F.silu]
    parameters: inplace=False
    function: operator
    constants: {op: Swish}
  - {names: [nn.Mish, F.mish], parameters: inplace=False, function: mish}
  - {names: [nn.Hardswish, F.hardswish], parameters: inplace=False, function: hard_swish}
  - names: [nn.Hardsigmoid, F.hardsigmoid]
    parameters: inplace=False
    function: operator
    constants: {op: HardSigmoid}
  - names: [nn.Sigmoid, torch.sigmoid, Tensor.sigmoid, F.sigmoid]
    function: operator
    constants: {op: Sigmoid}
    keywords: []
  - names: [nn.LogSigmoid, F.logsigmoid]
    same_as: torch.log(torch.sigmoid(x))
    marks: {nn.LogSigmoid: unfollowed, F.logsigmoid: unfollowed}
  - names: [nn.Tanh, torch.tanh, Tensor.tanh, F.tanh]
    function: operator
    constants: {op: Tanh}
    keywords: []
  - names: [nn.Tanhshrink]
    same_as: x - torch.tanh(x)
    marks: {nn.Tanhshrink: unfollowed}
  - names: [nn.Softplus, F.softplus]
    parameters: beta=1, threshold=20
    function: operator
    constants: {op: Softplus}
  - names: [nn.Softsign, F.softsign]
    same_as: x / (torch.abs(x) + 1)
    marks: {nn.Softsign: unfollowed, F.softsign: unfollowed}
  - names: [nn.Threshold]
    parameters: threshold, value, inplace=False
    function: operator
    constants: {op: Where}
    uses: [{arguments: "0.1, 0"}]
  - names: [nn.Hardshrink, nn.Softshrink]
    parameters: lambd=0.5
    function: operator
    constants: {op: Where}
  - names: [nn.Softmax, F.softmax, torch.softmax, Tensor.softmax]
    parameters: dim=None
    function: along_axis
    constants: {op: Softmax}
    keywords: [dim, _stacklevel, dtype]
    input: [1, 64]
    uses: [{arguments: dim=-1}, {arguments: dim=1, input: [1, 16, 8, 8]}]
    limits:
      - {of: dim, rule: SoftmaxInt/last-axis, says: the last axis}
      - {of: dim, rule: SoftmaxInt/axis-sign, says: written as -1}
      - {of: input, rule: SoftmaxInt/length}
  - {names: [nn.Softmax2d], same_as: "torch.softmax(x, 1)"}
  - names: [nn.Softmin]
    parameters: dim=None
    same_as: torch.softmax(torch.neg(x), dim)
    marks: {nn.Softmin: unfollowed}
    input: [1, 64]
  - names: [nn.LogSoftmax, F.log_softmax, torch.log_softmax, Tensor.log_softmax]
    parameters: dim=None
    function: along_axis
    constants: {op: LogSoftmax}
    input: [1, 64]
    uses: [{arguments: dim=-1}]
  - names: [nn.GLU, F.glu]
    parameters: dim=-1
    function: along_axis
    constants: {op: Glu}
    input: [1, 10, 64]
    limits:
      - {of: dim, rule: GluInt/last-axis, says: the last axis}
      - {of: input, rule: GluInt/size}
others:
  - {names: [F.prelu, torch.prelu], parameters: weight, function: prelu}
  - {names: [F.log_sigmoid], same_as: F.logsigmoid(x)}
