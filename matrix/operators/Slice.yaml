# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Slice
summary: Keeps a range of a tensor along an axis.
origin:
  torch: [Tensor.narrow, torch.chunk]
inputs: [x, starts, ends, "axes?", "steps?"]
outputs:
  # The packer cuts only the first axis that is named.
  y:
    packer_shape:
      value: with_dim(x.shape, axis, y.true_shape[axis] if end >= start else ceil_div(end - start, step))
      cases:
        - {when: step < 0, value: "with_dim(x.shape, axis, (start - end + 1 + step) // -step)"}
        - since: "3.0.8"
          when: step < 0 or end < start
          value: with_dim(x.shape, axis, max(min(start, length - 1) - max(end, 0), 0) if step < 0 else 0)
shape: slice
value: slice
folds:
  value: all_constant and axis % x.rank <= 1 and not is_dynamic(starts.values[0]) and not is_dynamic(ends.values[0])
  cases:
    - {thinker: ">=3.1.0", value: all_constant}
let:
  axis: 0 if axes is None else axes.values[0]
  step: 1 if steps is None else steps.values[0]
  length: x.shape[axis]
  start: max(starts.values[0] + (length if starts.values[0] < 0 else 0), 0)
  end: min(length, ends.values[0] + (length if ends.values[0] < 0 else 0))
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    starts: int64 = [2]
    ends: int64 = [6]
    axes: int64 = [1]
    steps: int64 = [1]
claims:
  - use: folded
    probe:
      x: int64 = [9, 9, 1, 2, 4, -1, 9]
      axes: int64 = [0]
      after: [{op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}]
  - id: removed
    when: "'removed' in marks"
    path: fusion-only
    pattern: It keeps the whole of a fixed axis, with an end that is written as a number.
    probe: {starts: "int64 = [0]", ends: "int64 = [8]", after: [Reshape]}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: bounds
    consequence: true
    holds: len(inputs) >= 3 and all(tensor is not None and tensor.constant for tensor in inputs[1:])
    says: Starts, ends, axes and steps must be constant inputs.
    advice: Slice with numbers, or with sizes taken from x.shape.
    refusal: TypeError in Slice.py:infer_tensor|At least three inputs
    probes: {reject: [{ends: "raw int64[1]"}, {ends: null, axes: null, steps: null}]}
  - id: axes
    before: remove-slice
    holds: axes is not None
    says: The node must have its axes input.
    advice: Export with opset 11 or later, which writes it.
    refusal: IndexError in remove_slice.py:remove_slice
    probes:
      given: {x: "int8[8, 4]"}
      accept: {axes: "int64 = [0]", steps: null}
      reject: {axes: null, steps: null}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_slice.py}
  - id: still-read
    graph: marked
    holds: "'still-read' not in marks"
    says: >-
      A Slice that keeps everything must be the first input of each node that reads it.
      If it gives a graph output, no node may read it, and it must not read a graph input.
    advice: Drop the slice, which changes nothing.
    refusal: KeyError in Graph.py:_update_entries
    probes:
      given: {starts: "int64 = [0]", ends: "int64 = [8]"}
      accept: {after: [iqAdd, Reshape]}
      reject: {after: [{op: iqAdd, x: "int8[1, 8, 4, 4]", b: "@last"}, Reshape]}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_slice.py}
    cases:
      - since: "3.0.9"
        says: A Slice that keeps everything and gives a graph output must have no reader, and not read a graph input.
        refusal: Entry .* not found
        probes:
          accept: {after: [{op: iqAdd, x: "int8[1, 8, 4, 4]", b: "@last"}, Reshape]}
          reject: {before: [Relu], after: [Reshape], options: "--outputs subject.out,Reshape_3.out"}
  - id: fixed-axis
    thinker: ==3.0.8
    holds: not any(is_dynamic(size) for size in [length, starts.values[0], ends.values[0]])
    shows: [x.shape, axis]
    says: Neither the axis that is cut nor a bound may be dynamic.
    advice: Export at a fixed size.
    refusal: cannot determine truth value of Relational
    probes:
      given: {C: t}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=8:64:8"}
  - id: unit-step
    thinker: ">=3.1.0"
    holds: step == 1 and starts.size == 1
    shows: [step, starts.size]
    says: It must cut one axis, with step 1; even where it is folded.
    advice: Slice one axis at a time. Replace a step by a strided convolution or pool.
    refusal: ^AssertionError
    probes: {reject: {steps: "int64 = [2]"}}
  - id: open-reversal
    thinker: ==3.0.8
    when: step < 0
    holds: ends.values[0] > -2 ** 31
    shows: [ends.values]
    says: A reversed range must not be open at its end. The export of F.pad contains such a range.
    advice: Fold the constants of the exported graph, or use the padding of the convolution that follows.
    refusal: Maximum allowed dimension|^OverflowError
    probes:
      given:
        x: int64[3, 1] = [9, -1, 1]
        starts: int64 = [-1]
        axes: int64 = [0]
        steps: int64 = [-1]
        after:
          - {op: Reshape, shape: "int64 = [-1]"}
          - {op: Reshape, x: "int8[1, 8, 4, 4]", shape: "@last"}
      accept: {ends: "int64 = [0]"}
      reject: {ends: "int64 = [-9223372036854775807]"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Slice.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/method_manager/fusion_methods/remove_slice.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Slice.py}
