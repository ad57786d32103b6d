# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: mean-by-pool
summary: Takes a mean or a sum with nn.AdaptiveAvgPool2d(1), over a map that holds the reduced axes.
grade: exact
removes:
  - ReduceMean/unregistered
  - ReduceSum/unregistered
  - GlobalAveragePool/unregistered
  - nn.AdaptiveAvgPool2d/output-size
replaces:
  - {of: [torch.mean, torch.sum]}
  - {of: [nn.AdaptiveAvgPool1d], when: "y_shape[2] == 1"}
order: 15
function: mean_by_pool
probes:
  - {id: map, forward: "x.mean((2, 3), keepdim=True)", input: [1, 8, 8, 8]}
  - {id: time, forward: x.mean(1), input: [1, 4, 16], around: linear}
