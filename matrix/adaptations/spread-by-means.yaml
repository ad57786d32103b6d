# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: spread-by-means
summary: Writes a variance or a standard deviation with means, sums and products.
grade: exact
cost: The squares are rounded to 8 bits, so a small spread beside a large one is lost.
removes: [ReduceMean/unregistered]
replaces:
  - {of: [torch.var, torch.std]}
order: 14
function: spread_by_means
probes:
  - {id: time, forward: "x.var(3, keepdim=True)", input: [1, 8, 8, 8]}
