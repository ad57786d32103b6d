# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: shapes
title: Reshaping, joining and cutting
layers:
  - names: [Tensor.view, Tensor.reshape, torch.reshape]
    parameters: "*shape"
    function: reshape
    keywords: []
    uses: [{arguments: "(1, -1)"}]
  - names: [nn.Flatten]
    parameters: start_dim=1, end_dim=-1
    function: flatten
    instead: [{call: x.reshape(y.shape), keeps: true}]
  - names: [torch.flatten, Tensor.flatten]
    parameters: start_dim=0, end_dim=-1
    function: flatten
    keywords: []
    uses: [{arguments: "1"}]
    instead: [{call: x.reshape(y.shape), keeps: true}]
  - names: [nn.Unflatten, Tensor.unflatten]
    parameters: dim, unflattened_size
    function: unflatten
    marks: {nn.Unflatten: unflatten, Tensor.unflatten: unflatten}
    input: [1, 64]
    uses: [{arguments: "1, (4, 4, 4)"}]
    instead: [{call: x.reshape(y.shape), keeps: true}]
  - names: [Tensor.transpose, torch.transpose]
    parameters: dim0, dim1
    function: transpose
    keywords: []
    input: [1, 16, 32]
    uses: [{arguments: "1, 2"}]
    limits:
      - {of: input, rule: Transpose/permutation}
      - {of: input, rule: Transpose/four-axes}
  - names: [Tensor.permute, torch.permute]
    parameters: "*dims"
    function: permute
    keywords: []
    uses: [{arguments: "(0, 2, 3, 1)"}, {arguments: "(0, 2, 1, 3)"}]
    limits:
      - {of: dims, rule: Transpose/permutation}
      - {of: dims, rule: Transpose/four-axes}
      - {of: dims, rule: Transpose/groups}
  - names: [Tensor.squeeze, torch.squeeze]
    parameters: dim=None
    function: squeeze
    keywords: []
    input: [1, 16, 1, 32]
    uses: [{arguments: "2"}]
    limits: [{of: dim, rule: Node/empty-attribute, says: must be given}]
    instead: [{call: x.reshape(y.shape), keeps: true}]
  - names: [Tensor.unsqueeze, torch.unsqueeze]
    parameters: dim
    function: unsqueeze
    input: [1, 16, 32]
    uses: [{arguments: "2"}]
    limits: [{of: dim, rule: Unsqueeze/axes, says: not negative}]
    instead: [{call: x.reshape(y.shape), keeps: true}]
  - names: [torch.cat, torch.concat]
    parameters: dim=0
    operand: "[x, y]"
    function: concatenation
    marks: {torch.concat: stack}
    keywords: [dim]
    uses: [{arguments: "1"}]
    limits:
      - {of: tensors, rule: torch.cat/two-tensors, says: two at a time; nest the calls for more}
    instead: [{call: "torch.cat([torch.cat([x[0], x[1]], dim), x[2]], dim)", keeps: true}]
  - names: [torch.stack]
    parameters: dim=0
    operand: "[x, y]"
    function: stack
    input: [1, 16, 32]
    uses: [{arguments: "1"}]
    instead:
      - {call: "torch.cat([x[0].unsqueeze(dim), x[1].unsqueeze(dim)], dim)", keeps: true}
  - names: [Tensor.chunk, torch.chunk]
    parameters: chunks, dim=0
    function: chunk
    marks: {torch.chunk: unfollowed}
    uses: [{arguments: "2, 1"}]
    instead: [{call: "x.chunk(chunks, dim)", keeps: true}]
  - names: [torch.split, Tensor.split]
    parameters: split_size_or_sections, dim=0
    function: split
    uses: [{arguments: "8, 1"}]
    instead: [{call: "x.chunk(x.shape[dim] // split_size_or_sections, dim)", keeps: true}]
  - names: [Tensor.__getitem__]
    parameters: index
    function: index
    uses:
      - {call: "x[:, :8]", input: [1, 16, 16, 16]}
      - {call: "x[:, -1]", input: [1, 10, 64]}
    limits:
      - {of: index, rule: Slice/step, says: a step of 1}
      - {of: index, rule: Gather/negative-index, says: no negative index but -1}
  - {names: [Tensor.repeat], parameters: "*sizes", function: repeat, uses: [{arguments: "1, 1, 2, 2"}]}
  - names: [Tensor.expand]
    parameters: "*sizes"
    function: expand
    input: [1, 16, 1, 1]
    uses: [{arguments: "1, 16, 8, 8"}]
