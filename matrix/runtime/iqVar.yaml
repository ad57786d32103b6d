# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: iqVar
conditions:
  - id: kernel
    stage: numerics
    writes_astray: true
    holds: target.family == 'venus' and dims % x.rank != x.rank - 1
    shows: [dims]
    says: The kernel cannot compute a variance over the last axis, and on arcs and venusa over any.
    effect: The packer drops the axis, and the arcs and venusa kernels never square their input.
    advice: Use nn.LayerNorm if the variance serves to normalise; otherwise compute it on the host.
    probes:
      reject: {}
      only: reject
      because: No graph of the usual form gives the right values.
