# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ArgMax
summary: >-
  The position of the largest value along one axis. The package gives a value and an index, not ONNX's index alone.
origin:
  torch: [torch.argmax]
outputs:
  y: {dtype: "'int32'", packer_shape: "with_dim(with_dim(x.shape, axis, 1), 0, 2)"}
attributes:
  axis: {type: int, default: 0}
  keepdims: {type: int, default: 1}
  select_last_index: {type: int, default: 0}
shape: reduce_axis
memory:
  workspace: 8
example:
  sizes: {N: 1, F: 16}
  inputs:
    x: int8[N, F]
  attributes: {axis: -1}
claims:
  - id: fused
    when: "'fused' in marks"
    path: fusion-only
    pattern: It is the first reader of a linear layer that is split. Each piece then gives only its best value.
    probe: {before: [{op: LinearInt, K: 512, M: 200}], options: --threshold3 65536, dequant: false}
    probes: {platforms: [venus, arcs, venusa], because: On mars no linear layer packs.}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: axis
    holds: has('axis') and -x.rank <= axis < x.rank
    says: The node must carry axis, within the rank.
    advice: Pass dim to torch.argmax.
    refusal: KeyError in Operator.py:__getitem__|in ArgMax.py:infer_tensor
    probes: {reject: [{axis: null}, {axis: 2}, {axis: -3}]}
    cases:
      - since: "3.0.10"
        holds: has('axis') and axis in [-1, x.rank - 1]
        says: It must reduce the last axis.
        advice: Pass dim=-1 to torch.argmax.
        probes: {reject: [{axis: null}, {axis: 0}]}
      - since: "3.1.0"
        holds: axis in [-1, x.rank - 1] and select_last_index == 0 and (x.rank == 1 or x.shape[0] == 1)
        says: It must reduce the last axis, with a batch of 1 and select_last_index 0.
        advice: Pass dim=-1 to torch.argmax, for one sample.
        refusal: last axis
        probes: {reject: {axis: 0}}
  - id: input
    platforms: [venus, arcs]
    since: "3.1.0"
    holds: x.dtype == 'int8' or [target.family, x.dtype] in [['venus', 'float32'], ['arcs', 'int32']]
    says: The input must be int8. On venus it may be float32, and on arcs int32.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {x: "int16[1, 16]"}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/ArgMax.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/ArgMax.py}
