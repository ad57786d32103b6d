# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: assign-by-joining
summary: Writes an assignment to a part of a tensor with slices and torch.cat.
grade: exact
removes: [Linger/assignment, ScatterND/*]
replaces:
  - {of: [Tensor.__setitem__]}
order: 8
function: assign_by_joining
probes:
  - {id: channels, forward: "(x.__setitem__((slice(None), slice(4)), x[:, 4:].relu()), x)[1]", input: [1, 8, 8, 8]}
