# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: topN
summary: The largest values of one piece of a split linear layer, with their indices. The packer makes it.
names: [TopN]
quantized: true
inputs: [x, offset]
outputs:
  y:
    dtype:
      value: "'int16'"
      cases:
        - {platforms: [arcs, venusa], value: "'int32'"}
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
  sizes: {N: 1, F: 16}
  inputs:
    x: int8[N, F]
    offset: int64 = [0]
  attributes: {dim: -1, max_num: 1}
  variants:
    - platforms: [venus, mars]
      since: "3.1.0"
      probe: {x: "raw int8[N, F]"}
claims:
  - use: unregistered
    when: op_type == 'TopN'
    says: The packer's linear split looks for the spelling TopN, but nothing is registered under it.
    advice: Use ArgMax.
    alternative: ArgMax/direct
    probe: {op_type: TopN}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: attributes
    requires: [max_num, dim]
    advice: Write each attribute out.
    refusal: KeyError in Operator.py:__getitem__
  - id: batch
    holds: x.shape[0] == 1
    shows: [x.shape]
    says: The first axis must have size 1.
    advice: Use one row, or raise --threshold3 so that the linear layer is not split.
    refusal: Only shape
    probes: {reject: {N: 2}}
  - id: best-only
    platforms: [venus]
    since: "3.0.10"
    holds: x.dtype == 'int8' and max_num == 1 and dim in [-1, x.rank - 1]
    shows: [x.dtype, max_num, dim]
    says: It must give the single best int8 value along the last axis.
    advice: Give the linear layer ahead of an ArgMax an 8-bit output, or raise --threshold3 so that it is not split.
    refusal: on venus only supports
    probes: {reject: [{x: "int16[1, 16]"}, {max_num: 2}, {dim: 0}]}
  - id: count-byte
    attribute: max_num
    max: 127
    advice: Keep fewer values.
    refusal: ^OverflowError
    probes: {accept: {max_num: 1}, reject: {max_num: 128}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/topN.py}
  - {thinker: "3.0.10", file: tools/tpacker/graph_analysis/ops/topN.py}
