# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: plain-call
summary: Writes the call with positional arguments and every default stated, in the form that Linger follows.
grade: exact
removes: [Linger/keywords, Linger/cast, Linger/untracked, F.pad/mode, Tensor.view/unflatten]
replaces:
  - {of: [nn.Flatten, torch.flatten, nn.Unflatten, Tensor.squeeze, Tensor.unsqueeze], by: x.reshape(y.shape)}
  - of: [Tensor.view, Tensor.transpose, Tensor.permute, F.pad, nn.Softmax, torch.add, Tensor.clone, Tensor.T, Tensor.to]
order: 10
function: plain_call
probes:
  - {id: keyword, forward: x.flatten(start_dim=2), input: [1, 8, 8, 8], around: before}
  - {id: pad, forward: "F.pad(x, (1, 0))", input: [1, 8, 8, 8]}
