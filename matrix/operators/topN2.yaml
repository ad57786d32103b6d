# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: topN2
summary: The largest of the values that several topN nodes found. The packer makes it.
quantized: true
outputs:
  y:
    dtype:
      value: "'int32'"
      cases:
        - {platforms: [venus], value: "'int16'"}
    scale: 1 if scale_o is None else scale_o
attributes:
  dim: int
  max_num: int
shape: value_index_pairs
memory:
  workspace:
    value: 16 * max_num
    cases:
      - {platforms: [venus], value: 8 * max_num}
example:
  inputs:
    x: int32[2, 4]
  attributes: {dim: -1, max_num: 1}
  variants:
    - platforms: [venus]
      since: "3.0.10"
      probe: {x: "raw int16[2, 4]"}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: attributes
    requires: [max_num, dim]
    advice: Write each attribute out.
    refusal: KeyError in Operator.py:__getitem__
  - id: best-only
    platforms: [venus]
    since: "3.0.10"
    holds: x.dtype == 'int16' and max_num == 1 and dim in [-1, x.rank - 1]
    shows: [x.dtype, max_num, dim]
    says: It must give the single best int16 value along the last axis.
    advice: Give the linear layer ahead of an ArgMax an 8-bit output, or raise --threshold3 so that it is not split.
    refusal: on venus only supports
    probes: {reject: [{x: "raw int32[2, 4]"}, {max_num: 2}, {dim: 0}]}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/topN2.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_analysis/ops/topN2.py}
