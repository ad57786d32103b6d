# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: arithmetic
title: Arithmetic on tensors
layers:
  - names: [torch.add, Tensor.add]
    parameters: other, alpha=1
    function: elementwise
    constants: {op: Add}
    keywords: [other]
    uses: [{arguments: y}, {arguments: "0.5"}]
    limits: [{of: other, rule: iqAdd/same-shape, says: a tensor of the same shape}]
  - names: [torch.mul, Tensor.mul, torch.multiply, Tensor.multiply]
    parameters: other
    function: elementwise
    constants: {op: Mul}
    marks: {torch.multiply: unfollowed, Tensor.multiply: unfollowed}
    keywords: [other]
    uses: [{arguments: y}, {arguments: "0.5"}]
    limits:
      - {of: other, rule: iqMul/operands, says: "a tensor of the same shape, a number, or a gate of shape 1,C,1,1"}
  - names: [torch.sub, Tensor.sub, torch.subtract]
    parameters: other, alpha=1
    function: elementwise
    constants: {op: Sub}
    uses: [{arguments: y}]
  - names: [torch.div, Tensor.div, torch.divide, torch.true_divide]
    parameters: other, rounding_mode=None
    function: elementwise
    constants: {op: Div}
    uses: [{arguments: "4"}]
  - names: [torch.pow, Tensor.pow]
    parameters: other
    function: elementwise
    constants: {op: Pow}
    uses: [{arguments: "2"}]
others:
  - {names: [Tensor.rsub, torch.rsub], parameters: "other, alpha=1", same_as: other - x}
  - {names: [Tensor.rdiv], parameters: other, same_as: other / x}
  - {names: [torch.neg, Tensor.neg], function: operator, constants: {op: Neg}}
  - {names: [torch.square, Tensor.square], same_as: x ** 2}
  - {names: [torch.rsqrt, Tensor.rsqrt], same_as: 1 / torch.sqrt(x)}
  - names: [torch.log2, Tensor.log2, torch.log10, Tensor.log10, torch.log1p, Tensor.log1p]
    function: operator
    constants: {op: Log}
  - {names: [Tensor.invert], function: operator, constants: {op: Not}}
  - names: [Tensor.to, Tensor.float, Tensor.type, Tensor.type_as, Tensor.long, Tensor.cpu]
    parameters: "*others, **options"
    function: cast
