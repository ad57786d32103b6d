# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: join-in-pairs
summary: Joins tensors two at a time with torch.cat.
grade: exact
cost: Each level of the nesting copies its tensors.
removes: [torch.cat/two-tensors, Linger/keywords, Concat/unlisted]
replaces:
  - {of: [torch.cat], by: "torch.cat([torch.cat([x[0], x[1]], dim), x[2]], dim)"}
  - {of: [torch.stack], by: "torch.cat([x[0].unsqueeze(dim), x[1].unsqueeze(dim)], dim)"}
  - {of: [torch.roll]}
order: 10
function: join_in_pairs
probes:
  - id: three
    layers: {m: "nn.Conv2d(8, 8, 1)"}
    forward: torch.cat([x, m(x), x.relu()], 1)
    input: [1, 8, 8, 8]
