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
    same_as: torch.clamp(x, 0, 6)
    instead: [{call: nn.ReLU()}]
  - names: [nn.Hardtanh, F.hardtanh]
    parameters: min_val=-1.0, max_val=1.0, inplace=False
    same_as: torch.clamp(x, min_val, max_val)
    instead: [{call: nn.ReLU()}]
  - names: [torch.clamp, Tensor.clamp, torch.clip, Tensor.clip]
    parameters: min=None, max=None
    function: clamp
    uses: [{arguments: "0, 6"}]
    instead: [{call: nn.ReLU()}]
  - names: [nn.LeakyReLU, F.leaky_relu]
    parameters: negative_slope=0.01, inplace=False
    function: operator
    constants: {op: LeakyRelu, attributes: {alpha: negative_slope}}
    instead: [{call: nn.LeakyReLU(negative_slope), keeps: true}, {call: nn.ReLU()}]
  - names: [nn.PReLU]
    parameters: num_parameters=1, init=0.25
    function: prelu
    uses: [{arguments: ""}, {arguments: "16"}]
    instead: [{call: nn.ReLU()}]
  - names: [nn.RReLU]
    parameters: lower=0.125, upper=0.333, inplace=False
    same_as: F.leaky_relu(x, (lower + upper) / 2)
    instead: [{call: nn.ReLU()}]
  - names: [nn.ELU, F.elu]
    parameters: alpha=1.0, inplace=False
    function: operator
    constants: {op: Elu, attributes: {alpha: alpha}}
    instead: [{call: nn.ELU(alpha), keeps: true}, {call: nn.ReLU()}]
  - names: [nn.CELU, F.celu]
    parameters: alpha=1.0, inplace=False
    function: operator
    constants: {op: Celu, attributes: {alpha: alpha}}
    instead: [{call: nn.CELU(alpha), keeps: true}, {call: nn.ReLU()}]
  - names: [nn.SELU, F.selu]
    parameters: inplace=False
    function: operator
    constants: {op: Selu}
    instead: [{call: nn.SELU(), keeps: true}, {call: nn.ReLU()}]
  - names: [nn.GELU, F.gelu]
    parameters: approximate='none'
    function: gelu
    instead: [{call: x * torch.sigmoid(x)}, {call: nn.ReLU()}]
  - names: [nn.SiLU, F.silu]
    parameters: inplace=False
    function: operator
    constants: {op: Swish}
    instead: [{call: x * torch.sigmoid(x), keeps: true}, {call: nn.ReLU()}]
  - names: [nn.Mish, F.mish]
    parameters: inplace=False
    function: mish
    instead:
      - {call: nn.Mish(), keeps: true}
      - {call: x * torch.sigmoid(x)}
      - {call: nn.ReLU()}
  - names: [nn.Hardswish, F.hardswish]
    parameters: inplace=False
    function: hard_swish
    instead:
      - {call: nn.Hardswish(), keeps: true}
      - {call: x * torch.sigmoid(x)}
      - {call: nn.ReLU()}
  - names: [nn.Hardsigmoid, F.hardsigmoid]
    parameters: inplace=False
    function: operator
    constants: {op: HardSigmoid}
    instead: [{call: nn.Hardsigmoid(), keeps: true}, {call: nn.Sigmoid()}]
  - names: [nn.Sigmoid, torch.sigmoid, Tensor.sigmoid, F.sigmoid]
    function: operator
    constants: {op: Sigmoid}
  - {names: [nn.LogSigmoid, F.logsigmoid], same_as: torch.log(torch.sigmoid(x))}
  - names: [nn.Tanh, torch.tanh, Tensor.tanh, F.tanh]
    function: operator
    constants: {op: Tanh}
    instead: [{call: nn.Sigmoid()}, {call: nn.ReLU()}]
  - {names: [nn.Tanhshrink], same_as: x - torch.tanh(x), instead: [{call: nn.ReLU()}]}
  - names: [nn.Softplus, F.softplus]
    parameters: beta=1, threshold=20
    function: operator
    constants: {op: Softplus}
    instead: [{call: nn.ReLU()}]
  - names: [nn.Softsign, F.softsign]
    function: operator
    constants: {op: Softsign}
    instead: [{call: nn.Sigmoid()}]
  - names: [nn.Threshold, nn.Hardshrink, nn.Softshrink]
    parameters: "*others, **options"
    function: operator
    constants: {op: Where}
    instead: [{call: nn.ReLU()}]
  - names: [nn.Softmax, F.softmax, torch.softmax, Tensor.softmax]
    parameters: dim=None
    function: along_axis
    constants: {op: Softmax}
    input: [1, 64]
    uses: [{arguments: dim=-1}, {arguments: dim=1, input: [1, 16, 8, 8]}]
    limits:
      - {of: dim, rule: SoftmaxInt/last-axis, says: the last axis}
      - {of: dim, rule: SoftmaxInt/axis-sign, says: written as -1}
      - {of: input, rule: SoftmaxInt/length}
  - {names: [nn.Softmax2d], same_as: "torch.softmax(x, 1)"}
  - {names: [nn.Softmin], parameters: dim=None, same_as: "torch.softmax(torch.neg(x), dim)", input: [1, 64]}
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
    instead: [{call: "x.chunk(2, dim)[0] * torch.sigmoid(x.chunk(2, dim)[1])", keeps: true}]
