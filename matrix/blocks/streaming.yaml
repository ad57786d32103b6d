# yaml-language-server: $schema=../../schema/block.schema.json
format_version: 3
title: Streaming
summary: >-
  Blocks that carry state from one call to the next.
  Each was called 20 times from a state of zeros, with the state's bytes fed back, and every call was compared.
recipes:
  - id: causal-convolution
    operator: iqCat
    title: Causal convolution
    torch: |-
      def forward(self, past, x):  # past holds the last two frames
          x = torch.cat([past, x], 3)
          return torch.relu(self.conv(x)), x[..., -2:]  # nn.Conv2d(32, 32, (1, 3))
    says: The frames that the kernel looks back on come in with each chunk, and go out for the next.
    probe:
      parts: ["int8[1, 32, 1, 2]", "int8[1, 32, 1, 8]"]
      axis: 3
      as: frames
      after:
        - {op: Slice, starts: "int64 = [8]", ends: "int64 = [10]", axes: "int64 = [3]", as: past}
        - {op: Conv2dInt, x: "@frames", M: 32, kernel_shape: [1, 3], pads: [0, 0, 0, 0]}
        - Relu
      carries: {input: past}
  - id: gru
    platforms: [arcs, venusa]
    since: "3.0.9"
    operator: GRUInt
    title: GRU, one frame a call
    torch: |-
      def forward(self, x, h):  # nn.GRU(32, 32, batch_first=True)
          h, _ = self.gru(x, h)
          return self.head(h), h
    says: With one frame the sequence is the new state. Linger 3.0.8 exports it; 3.0.4 drops the state, and 3.0.9 stops.
    probe:
      has_hidden: 1
      T: 1
      F: 32
      hidden_size: 32
      operands:
        - int8[1, 1, 32] @ 128
        - const int8[96, 32]
        - const int8[96, 32]
        - const int32[96]
        - const int32[96]
      as: hidden
      after:
        - {op: Reshape, shape: "int64 = [1, 1, 32]", as: state}
        - {op: LinearInt, x: "@hidden", scale_o: 64}
      carries: {input1: state}
  - id: gru-cell
    platforms: [arcs]
    operator: LinearInt
    title: Light GRU cell, from single layers
    torch: |-
      def forward(self, x, h):  # four nn.Linear(32, 32)
          z = torch.sigmoid(self.xz(x) + self.hz(h))
          n = torch.relu(self.xn(x) + self.hn(h))
          return n + z * (h + n * -1.0)
    says: >-
      A GRU with ReLU and no reset gate, which every Linger 3 exports.
      The full cell, with tanh, deploys after `lnnkb fix`.
    probe:
      M: 32
      as: xz
      after:
        - {op: LinearInt, x: "int8[1, 32] @ 32", M: 32, as: hz}
        - {op: iqAdd, b: "@xz"}
        - {op: iqSigmoid, as: z}
        - {op: LinearInt, x: "@xz.x", M: 32, as: xn}
        - {op: LinearInt, x: "@hz.x", M: 32}
        - {op: iqAdd, b: "@xn"}
        - {op: Relu, as: n}
        - {op: iqMul, b: "const int8[] = -128", scale_y: 128, scale_o: 32}
        - {op: iqAdd, b: "@hz.x"}
        - {op: iqMul, b: "@z", scale_o: 32}
        - {op: iqAdd, b: "@n", as: state}
      carries: {input1: state}
blocks: streaming
avoid: [Graph/state-scale, Graph/state-shape, GRUInt/last-state, GRUInt/float-state, iqPad/stream-history]
