# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: drop-neutral
summary: Leaves out a sum with zeros or a product with ones.
grade: exact
removes: [Add/unlisted, Mul/unlisted, iqAdd/*, iqMul/*]
order: 21
function: drop_neutral
probes:
  - {id: zeros, forward: torch.zeros_like(x) + x, input: [1, 8, 8, 8], around: behind}
