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
  - {names: [nn.Flatten], parameters: "start_dim=1, end_dim=-1", function: flatten}
  - names: [torch.flatten, Tensor.flatten]
    parameters: start_dim=0, end_dim=-1
    function: flatten
    keywords: []
    uses: [{arguments: "1"}]
  - names: [nn.Unflatten, Tensor.unflatten]
    parameters: dim, unflattened_size
    function: unflatten
    marks: {nn.Unflatten: unflatten, Tensor.unflatten: unflatten}
    input: [1, 64]
    uses: [{arguments: "1, (4, 4, 4)"}]
  - names: [Tensor.transpose, torch.transpose, Tensor.swapaxes, torch.swapaxes]
    parameters: dim0, dim1
    function: transpose
    marks: {Tensor.swapaxes: unfollowed, torch.swapaxes: unfollowed}
    keywords: []
    input: [1, 16, 32]
    uses: [{arguments: "1, 2"}]
    limits:
      - {of: input, rule: Transpose/permutation}
      - {of: input, rule: Transpose/four-axes}
  - names: [Tensor.permute, torch.permute]
    parameters: "*dims"
    function: transpose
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
  - names: [Tensor.unsqueeze, torch.unsqueeze]
    parameters: dim
    function: unsqueeze
    input: [1, 16, 32]
    uses: [{arguments: "2"}]
    limits: [{of: dim, rule: Unsqueeze/axes, says: not negative}]
  - names: [torch.cat, torch.concat, torch.concatenate]
    parameters: dim=0
    operand: "[x, y]"
    function: concatenation
    marks: {torch.concat: stack, torch.concatenate: stack}
    keywords: [dim]
    uses: [{arguments: "1"}]
    limits:
      - {of: tensors, rule: torch.cat/two-tensors, says: two at a time; nest the calls for more}
  - names: [torch.stack]
    parameters: dim=0
    operand: "[x, y]"
    function: stack
    input: [1, 16, 32]
    uses: [{arguments: "1"}]
  - names: [Tensor.chunk, torch.chunk]
    parameters: chunks, dim=0
    function: chunk
    marks: {torch.chunk: unfollowed}
    uses: [{arguments: "2, 1"}]
  - names: [torch.split, Tensor.split]
    parameters: split_size_or_sections, dim=0
    function: split
    uses: [{arguments: "8, 1"}]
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
others:
  - {names: [Tensor.view_as], parameters: other, same_as: x.reshape(other.shape)}
  - names: [Tensor.reshape_as]
    parameters: other
    same_as: x.reshape(other.shape)
    marks: {Tensor.reshape_as: unfollowed}
  - {names: [Tensor.expand_as], parameters: other, same_as: x.expand(other.shape)}
  # These leave no node, and a reshape to the same shape costs nothing either.
  - names: [Tensor.clone, torch.clone, Tensor.detach, Tensor.data]
    same_as: x.reshape(x.shape)
    marks: {Tensor.clone: unfollowed, torch.clone: unfollowed, Tensor.detach: unfollowed, Tensor.data: unfollowed}
  - names: [Tensor.T, Tensor.t, torch.t]
    function: transpose
    marks: {Tensor.T: unfollowed, Tensor.t: unfollowed, torch.t: unfollowed}
  - names: [Tensor.mT]
    same_as: x.transpose(-1, -2)
    marks: {Tensor.mT: unfollowed}
  - names: [Tensor.movedim, torch.movedim, torch.moveaxis]
    parameters: source, destination
    function: transpose
    marks: {Tensor.movedim: unfollowed, torch.movedim: unfollowed, torch.moveaxis: unfollowed}
  - {names: [Tensor.select, torch.select], parameters: "dim, index", function: select, keywords: []}
  - names: [Tensor.index_select, torch.index_select]
    parameters: dim, index
    function: select
    marks: {Tensor.index_select: unfollowed, torch.index_select: unfollowed}
  - {names: [Tensor.narrow, torch.narrow], parameters: "dim, start, length", function: narrow}
  - {names: [Tensor.flip, torch.flip], parameters: "*dims", function: flip}
  - names: [Tensor.unbind, torch.unbind]
    parameters: dim=0
    function: unbind
    marks: {Tensor.unbind: unfollowed, torch.unbind: unfollowed}
  - names: [Tensor.roll, torch.roll]
    parameters: shifts, dims=None
    function: operator
    constants: {op: Concat, fixed: {axis: 0}}
    marks: {Tensor.roll: stack, torch.roll: stack}
  - {names: [Tensor.__setitem__, Tensor.copy], parameters: "index, value=None", function: assignment}
