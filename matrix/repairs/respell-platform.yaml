# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: respell-platform
summary: Corrects the case of the platform's name.
grade: exact
removes: [Node/platform-spelling]
order: 5
function: respell_platform
probes:
  - id: case
    probe: {op: Conv2dInt, platform: ARCS, before: [{op: Quant, platform: ARCS}]}
    platforms: [arcs]
