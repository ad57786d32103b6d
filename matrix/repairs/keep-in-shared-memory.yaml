# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: keep-in-shared-memory
summary: Names tensors in -m, so that they lie in shared memory, where the kernel needs them.
grade: exact
removes:
  ["*/placement", "*/*-placement", "*/*to-psram", Transpose/*-psram, "*/staged-*", iqAdd/same-place,
   iqAdd/second-shift, Relu/shared-tensors, LinearInt/wide-output]
order: 70
function: place_tensors
constants:
  memory: share-mem
probes:
  - id: deconv
    probe: {op: ConvTranspose2dInt, options: --threshold4 2047}
    platforms: [venus, arcs]
  - id: batch-norm
    probe: {op: BatchNorm2dInt, options: "-m subject.out:psram"}
    platforms: [arcs, venusa]
  - id: uneven-pieces
    probe: {op: Relu, C: 1, H: 1, W: 65537, options: "-m subject.out:psram"}
    since: "3.0.6"
