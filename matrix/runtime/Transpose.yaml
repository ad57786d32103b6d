# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Transpose
let:
  # The runtime joins axes that stay next to each other, and has kernels for the number that remain.
  joins: "[index for index in range(x.rank - 1) if perm[index + 1] == perm[index] + 1]"
  joined_rank: x.rank - len(joins)
  one_group: len(joins) == 0 or joins[-1] - joins[0] == len(joins) - 1
  plane_bytes: x.item_bytes * prod(x.shape[index] for index in range(x.rank) if perm[:index + 1] != range(index + 1))
  data_bytes: x.item_bytes * x.size
  step_bytes:
    value: 65536
    cases:
      - {platforms: [arcs], value: 16384}
  by_planes: joined_rank == 3 and perm[0] == 0
conditions:
  - id: permutation
    when: one_group or x.rank > 5
    stage: run
    holds: x.rank <= 5 and (joined_rank <= 3 or (joined_rank == 4 and perm[0] == 0))
    shows: [perm]
    says: The rank must be at most 5. Counting axes that stay together as one, three may move, behind a fixed first.
    advice: &in-steps >-
      Reshape to fewer axes, and permute in steps that each swap two groups of axes; no retraining is needed.
    refusal: ret = [34]0000
    probes:
      given: {N: 2}
      accept: {perm: [3, 2, 0, 1]}
      reject: [{perm: [3, 2, 1, 0]}, {x: "int8[2, 2, 2, 2, 2, 2]", perm: [0, 1, 2, 3, 5, 4]}]
  - id: four-axes
    platforms: [venusa]
    thinker: <3.0.6
    when: one_group and x.rank <= 5 and perm[0] == 0 and y.shared
    stage: run
    holds: joined_rank != 4
    shows: [perm]
    says: Counting axes that stay together as one, there must be at most three.
    effect: The kernel for four reads an uninitialised pointer, and crashes.
    advice: Drop the batch axis with reshape before the permute, and restore it after; no retraining is needed.
    refusal: SIGSEGV
    probes: {accept: {x: "int8[8, 4, 6]", perm: [1, 0, 2]}, reject: {perm: [0, 2, 1, 3]}}
  - id: groups
    when: x.rank <= 5
    stage: run
    holds: one_group
    shows: [perm]
    says: At most one group of axes may stay together.
    effect: The runtime joins only the last group, and passes on a wrong permutation.
    advice: &join Join each group with reshape before the permute; no retraining is needed.
    refusal: ret = -1
    probes:
      given: {N: 2}
      accept: {x: "int8[16, 24]", perm: [1, 0]}
      reject: {perm: [2, 3, 0, 1]}
    cases: [{platforms: [venus], stage: numerics, refusal: ""}]
  - id: groups-of-five
    platforms: [venus]
    when: x.rank == 5
    stage: run
    violation: unknown
    holds: one_group
    shows: [perm]
    says: Of five axes, at most one group may stay together.
    effect: The runtime joins only the last group, and the wrong permutation may crash the kernel.
    advice: *join
  - id: element-size
    stage: numerics
    writes_astray: true
    holds: x.item_bytes == 1
    shows: [x.dtype]
    says: The elements must have 8 bits.
    advice: Set Linger's activation bits to 8; needs retraining.
    probes: {reject: {x: "int16[N, C, H, W]"}}
    cases:
      - {platforms: [arcs], holds: "x.item_bytes in [1, 4]", says: The elements must have 8 or 32 bits.}
  - id: to-psram
    when: x.shared and not y.shared
    where: from shared memory to PSRAM
    stage: run
    holds: workspace_bytes > 0
    shows: [x.bytes]
    says: The tensor must have at least 65536 bytes; for a smaller one the packer reserves no workspace.
    advice: &keep-shared Keep both tensors in shared memory, with a larger --threshold4 or with -m.
    refusal: SIGSEGV|ret = 4003
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: matrix-to-psram
    platforms: [venusa]
    since: "3.0.5"
    when: joined_rank == 2 and one_group
    where: with two groups of axes
    stage: run
    holds: y.shared
    shows: [perm, y.memory]
    says: The output must lie in shared memory.
    effect: The kernel goes on into its code for three axes.
    advice: *keep-shared
    refusal: ret = 4003|SIG
    probes: {given: {x: "int8[20, 24]", perm: [1, 0]}, reject: {options: --threshold4 100}}
  - id: from-psram
    when: not x.shared and joined_rank <= 3
    where: with the input in PSRAM
    stage: run
    holds: >-
      (1 if y.shared else 2) * data_bytes <= workspace_bytes
      or ((joined_rank == 2 or (by_planes and not y.shared)) and plane_bytes <= step_bytes)
      or (by_planes and not y.shared and 2 * plane_bytes <= workspace_bytes)
    shows: [x.shape, perm, y.memory, workspace_bytes]
    says: >-
      The tensor, or each plane that is transposed alone, must fit the workspace; twice, if the output is in PSRAM too.
    advice: *keep-shared
    refusal: ret = 4003
    probes:
      given: {options: --threshold4 65536, C: 2, H: 200, W: 200}
      accept: {perm: [0, 1, 3, 2], C: 20, H: 60, W: 60}
      reject: {}
  - id: four-axes-in-psram
    when: joined_rank == 4 and one_group and perm[0] == 0 and not (x.shared and y.shared)
    where: with three moving axes and a tensor in PSRAM
    stage: run
    holds: (1 if x.shared or y.shared else 2) * plane_bytes <= workspace_bytes
    shows: [x.shape, x.memory, y.memory, workspace_bytes]
    says: One sample must fit the workspace, once for each of input and output that lies in PSRAM.
    advice: *keep-shared
    refusal: ret = 4003
    probes:
      given: {perm: [0, 2, 1, 3]}
      accept: {x: "int8[8, 4, 6]", perm: [1, 0, 2]}
      reject: {options: "-m anchor.out:psram,subject.out:psram"}
  - id: large-planes
    platforms: [arcs]
    when: by_planes and not x.shared and not y.shared and 2 * data_bytes > workspace_bytes and data_bytes > plane_bytes
    where: with input and output in PSRAM
    stage: numerics
    holds: plane_bytes <= step_bytes
    shows: [x.shape, plane_bytes]
    says: Each plane that is transposed must have at most 16384 bytes.
    effect: The kernel transposes the first plane again for every other.
    advice: *keep-shared
    probes:
      given: {options: --threshold4 16384, perm: [0, 1, 3, 2], C: 3, H: 128}
      accept: {W: 128}
      reject: {W: 129}
  - id: measured-in-psram
    when: not (x.shared and y.shared)
    stage: run
    violation: unknown
    holds: (by_planes or not x.shared) and x.item_bytes == 1 and joined_rank <= 3 and plane_bytes <= step_bytes
    shows: [x.shape, perm, x.memory, y.memory]
    says: With PSRAM involved, the data must be int8 in planes of at most 16384 bytes on arcs, and 65536 elsewhere.
    advice: *keep-shared
  - id: measured-size
    platforms: [venus]
    stage: run
    violation: unknown
    holds: plane_bytes <= 65536
    shows: [x.shape, perm]
    says: The axes that move must hold at most 65536 bytes.
    effect: Depending on its sizes, a larger block is refused or crashes the kernel.
    advice: Slice the tensor, permute the pieces, and concatenate them.
proofs:
  - {id: matrix, claim: direct, probe: {x: "int8[255, 257]", perm: [1, 0]}}
  - {id: channels-last, claim: direct}
  - {id: planes, claim: direct, probe: {C: 3, H: 160, W: 150, perm: [0, 1, 3, 2]}}
  - {id: reversed, claim: direct, probe: {x: "int8[3, 5, 7]", perm: [2, 1, 0]}}
  - id: heads
    claim: direct
    probe: {N: 2, perm: [0, 2, 1, 3]}
    cases: [{platforms: [venusa], thinker: <3.0.6, lifted: true}]
  - {id: unit-axis, claim: reshaped, probe: {perm: [1, 0, 2, 3]}}
  - {id: dynamic, claim: direct, probe: {H: t, options: "-c t=8:64:8"}}
  - id: planes-in-psram
    claim: direct
    platforms: [venus, venusa]
    probe: {C: 2, H: 256, W: 256, perm: [0, 1, 3, 2], options: --threshold4 65536}
  - id: planes-to-psram
    claim: direct
    probe: {H: 100, W: 120, perm: [0, 1, 3, 2], options: "-m subject.out:psram"}
  - id: most-planes
    claim: direct
    probe: {C: MANY, H: 3, W: 2, perm: [0, 1, 3, 2]}
  - id: largest-planes
    claim: direct
    probe: {C: MOST, H: 96, W: 80, perm: [0, 1, 3, 2]}
  - {id: tallest, claim: direct, probe: {x: "int8[MANY, 3]", perm: [1, 0]}}
  - {id: widest, claim: direct, probe: {x: "int8[3, MANY]", perm: [1, 0]}}
  - {id: largest-matrix, claim: direct, probe: {x: "int8[MOST, 200]", perm: [1, 0]}}
  - {id: largest, claim: direct, probe: {H: MOST, W: 64}}
  - {id: most-heads, claim: direct, probe: {x: "int8[MANY, 3, 2]", perm: [1, 0, 2]}}
