# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: gather-layer-norm
summary: Puts nn.LayerNorm in place of a layer norm that is spelled out in means and differences.
grade: exact
removes: [ReduceMean/unregistered]
order: 9
function: gather_layer_norm
probes:
  - id: spelled-out
    forward: (x - x.mean(-1, True)) / torch.sqrt(x.var(-1, False, True) + 1e-5) + x
    input: [1, 32, 16]
    around: linear
    platforms: [venusa]
