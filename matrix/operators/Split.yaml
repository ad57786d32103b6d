# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Split
summary: Cuts a tensor into parts along one axis.
origin:
  torch: [torch.split, torch.chunk]
inputs: [x, "sizes?"]
outputs:
  y:
    packer_shape:
      cases:
        - {when: not has('split') and has('dims'), value: "with_dim(x.shape, axis, x.shape[axis] // dims)"}
attributes:
  axis: {type: int, default: 0}
  split: ints
  dims: {type: int, means: The number of parts; not an ONNX attribute.}
shape: split
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
  attributes: {axis: 1, dims: 2}
  outputs: 2 if dims is None else dims
claims:
  - id: direct
    path: end-to-end
    says: With the attribute dims, which no exporter writes, it has its own kernel.
    cases:
      - {since: "3.0.10", says: "With its sizes in an attribute, as up to opset 12, it has its own kernel."}
conditions:
  - id: dims
    requires: [dims, axis]
    advice: Use slices such as x[:, :8] and x[:, 8:]; no retraining is needed.
    alternative: Slice/direct
    refusal: axis and dims must be specified
    probes: {reject: [{dims: null}, {axis: null}]}
    cases:
      - since: "3.0.10"
        requires: []
        holds: has('axis') and (has('dims') or has('split'))
        says: The node must carry axis, and split or dims.
        advice: Export with opset 12, or use slices.
        probes: {accept: {dims: null, split: [4, 4]}}
  - id: sizes-input
    holds: sizes is None
    says: The sizes must be an attribute, as up to opset 12.
    advice: Export with opset 12, or use slices.
    refusal: Split expects exactly one input
    probes: {reject: {sizes: "int64 = [4, 4]"}}
  - id: fixed-axis
    when: not has('split')
    holds: not is_dynamic(x.shape[axis])
    shows: [x.shape, axis]
    says: An axis that is cut into equal parts must not be dynamic.
    advice: Export at a fixed size.
    refusal: Cannot convert symbols to int
    probes:
      given: {C: t}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
  - id: parts
    graph: rewritten
    holds: len(outputs) <= 8
    shows: [len(outputs)]
    says: A Split may have 8 parts at most, and so a grouped convolution 8 groups.
    advice: Use fewer groups, or a depthwise convolution with as many outputs as inputs.
    refusal: IndexError in Split.py:serialize
    probes: {given: {C: 72}, accept: {dims: 8}, reject: {dims: 9}}
  - id: even-parts
    thinker: ">=3.1.0"
    when: split is None and dims is not None
    holds: x.shape[axis] % dims == 0
    says: The parts must be equally large.
    advice: Use slices.
    refusal: ^AssertionError
    probes: {reject: {dims: 3}}
  - id: no-parts
    holds: has('split') or dims != 0
    says: Attribute dims must not be 0.
    advice: Write the number of parts.
    refusal: ^ZeroDivisionError
    probes: {given: {outputs: 1}, accept: {dims: 2}, reject: {dims: 0}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Split.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Split.py}
