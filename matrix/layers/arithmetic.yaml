# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: arithmetic
title: Arithmetic on tensors
layers:
  - names: [torch.add, Tensor.add]
    parameters: other
    function: elementwise
    constants: {op: Add}
    uses: [{arguments: y}, {arguments: "0.5"}]
    limits: [{of: other, rule: iqAdd/same-shape, says: a tensor of the same shape}]
  - names: [torch.mul, Tensor.mul]
    parameters: other
    function: elementwise
    constants: {op: Mul}
    uses: [{arguments: y}, {arguments: "0.5"}]
    limits:
      - {of: other, rule: iqMul/operands, says: "a tensor of the same shape, a number, or a gate of shape 1,C,1,1"}
    instead: [{call: other * x, keeps: true}]
  - names: [torch.sub, Tensor.sub]
    parameters: other
    function: elementwise
    constants: {op: Sub}
    uses: [{arguments: y}]
    instead: [{call: x + other * -1, keeps: true}]
  - names: [torch.div, Tensor.div]
    parameters: other
    function: elementwise
    constants: {op: Div}
    uses: [{arguments: "4"}]
    instead: [{call: x * (1 / other), keeps: true}]
  - names: [torch.pow, Tensor.pow]
    parameters: other
    function: elementwise
    constants: {op: Pow}
    uses: [{arguments: "2"}]
