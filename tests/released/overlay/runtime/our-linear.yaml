format_version: 1
operator: LinearInt
conditions:
  - id: our-weight-bits
    platforms: [arcs]
    attribute: parameter_bits
    one_of: [8]
    advice: Our firmware is built without the 4-bit kernels; train with 8-bit weights.
    probes: {only: neither, because: This is a rule of our firmware.}
