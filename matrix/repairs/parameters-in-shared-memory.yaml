# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: parameters-in-shared-memory
summary: Packs with -m params:share-mem.
grade: exact
cost: >-
  All weights take room in shared memory.
  The runtime does not copy them there, so your firmware must, as the C of `lnnkb firmware` does.
removes: [ConvTranspose2dInt/weight-placement, iqAdd/same-place]
order: 70
function: set_options
constants:
  choices: [{memory: {params: share-mem}}]
probes:
  - id: deconv
    probe: {op: ConvTranspose2dInt, options: "-m params:psram"}
    platforms: [venus]
  - id: constant-sum
    probe: {op: iqAdd, b: "const int8[1, 8, 4, 4]"}
    platforms: [arcs, venusa]
    thinker: <3.0.6
