# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: pool-on-a-map
summary: Pools with a two-dimensional module of fixed kernel.
grade: exact
removes: [nn.AvgPool1d/broken, QAvgPool1d/unregistered, AveragePool/unregistered, nn.AdaptiveAvgPool2d/output-size]
order: 16
function: pool_on_a_map
probes:
  - {id: sequence, layers: {m: nn.AvgPool1d(2)}, forward: m(x), input: [1, 8, 16]}
