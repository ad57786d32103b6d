format_version: 1
platform: jupiter
summary: An arcs with more shared memory.
spelling: jupiter
like: arcs
share_mem_bytes: 524288
psram_bytes: 8388608
limits:
  weight_bytes: {value: 16384, means: Aligned weights of one convolution step.}
