# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: leave-container
summary: Makes the call outside its Sequential, ModuleList or ModuleDict, to which Linger would add a layer.
grade: exact
removes: [Linger/container]
order: 10
function: leave_container
probes:
  - id: residual
    layers:
      m: >-
        type('Residual', (nn.Sequential,), {'forward': lambda m, x: x + nn.Sequential.forward(m, x)})(nn.Conv2d(8, 8,
        1))
    forward: m(x)
    input: [1, 8, 8, 8]
