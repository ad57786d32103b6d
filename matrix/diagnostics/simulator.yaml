# yaml-language-server: $schema=../../schema/diagnostics.schema.json
format_version: 2
title: test_thinker and test_dynamic
tools:
  - name: test_thinker
    stage: run
    harmless: &dump "^file:.* is not create file|^crc32_calc = "
    caveat: &caveat >-
      The simulator prints nothing when it succeeds, nor when it computes wrong values. Compare its output.
  - {name: test_dynamic, stage: run, harmless: *dump, caveat: *caveat}
signatures:
  - id: simulator-usage
    pattern: "^Usage: .*<model_file>|num of input file is not correct|Invalid dynamic_axis format"
    example: num of input file is not correct
    means: >-
      The arguments do not fit. The simulator takes the package, one file for each input, any axes as NAME:SIZE, then
      the outputs.
    causes:
      - cause: environment
        reason: The gate reads the package and builds the command from it.
        next: &gate lnnkb gate MODEL -p PLATFORM --out-dir gate
  - id: simulator-file
    pattern: Failed to open file|Failed to load model file|Memory allocation failed for file
    example: "Failed to open file: model.pkg"
    means: The simulator could not open the package, an input or an output file. It exits with status 0 all the same.
    causes:
      - {cause: environment, reason: "The path is wrong, or the packer failed and wrote no package.", next: *gate}
  - id: other-platform
    pattern: 'Incompatible resource for \w+ platform|(ret = |code: )10002\b'
    example: Incompatible resource for venusA platform!
    means: The simulator was built for the platform that it names, and the package is for another.
    causes:
      - cause: environment
        reason: Each platform needs its own build of the simulator.
        next: lnnkb gate MODEL --out-dir gate --simulator PLATFORM=DIR
  - id: damaged-package
    pattern: '(ret = |code: )2000[012]\b'
    example: "Failed to tGetMemoryPlan: ret = 20001"
    means: The file is not a whole Thinker package, or its checksum is wrong.
    causes:
      - cause: environment
        reason: It was cut short in copying, or is another file, such as the ONNX model.
        next: tpacker -g MODEL -d False -o model.pkg
  - id: input-mismatch
    pattern: 'input (shape|dims|dtype) :\d+, model|tSetInput( failed|: ret)|Input mismatch: Model needs'
    example: 2, input shape :100, model max shape:64
    means: An input's type, rank or size is not what the package was packed for.
    causes:
      - cause: environment
        reason: A dynamic axis may not exceed the maximum that -c gave.
        next: tpacker -g MODEL -d False -c NAME=MIN:MAX:FACTOR
  - id: simulator-memory
    stage: run
    pattern: (psram|share) size (is too much|exceeded)
    example: psram size is too much
    means: The package packs, but does not fit the simulator's memory once the runtime has added its own.
    causes:
      - cause: toolchain
        reason: The packer's check leaves out the runtime's own memory and its alignment.
        next: &bundle lnnkb bundle MODEL -p PLATFORM --out-dir bundle
      - {cause: structure, reason: A slightly smaller model fits., next: &check lnnkb check MODEL -p PLATFORM}
  - id: no-kernel
    stage: run
    pattern: 'init model not support op : (?P<op>\w+)|(ret = |code: )50000\b'
    example: "init model not support op : Sigmoid, register op count:52"
    means: The packer accepts this operator, but the runtime has no kernel for it.
    causes:
      - {cause: structure, reason: Most often it is a float operator that Linger did not replace., next: *check}
      - {cause: toolchain, reason: The packer's list and the runtime's differ., next: *bundle}
      - cause: environment
        reason: The runtime may be older than the packer or built with fewer operators.
        next: *gate
  - id: no-workspace
    stage: run
    pattern: 'forward error code :4003, op index :(?P<index>\d+), op name: (?P<op>\w+)|workspace exceed'
    example: "forward error code :4003, op index :2, op name: Transpose"
    means: A kernel needs more scratch space than the packer planned for it.
    causes:
      - {cause: toolchain, reason: The packer and the runtime size the workspace differently., next: *bundle}
      - cause: threshold
        reason: Tensors in PSRAM need more workspace; a higher --threshold4 may avoid it.
        next: *check
  - id: kernel-refuses
    stage: run
    pattern: 'forward error code :-?\d+, op index :(?P<index>\d+), op name: (?P<op>\w+)'
    example: "forward error code :40002, op index :0, op name: LinearInt"
    means: >-
      A kernel refused its operands: 40000 is a case that it does not implement, 40002 a type or rank, and 30000 a
      parameter. The index counts the packed graph's nodes.
    causes:
      - {cause: structure, reason: The kernel takes less than the packer lets through., next: *check}
      - {cause: toolchain, reason: The packer should have refused the node., next: *bundle}
  - id: static-shape-update
    pattern: shape_infer\.c:\d+ \| graph->num_input_ <= \d+ failed
    example: shape_infer.c:111 | graph->num_input_ <= 8 failed.
    means: Shapes were updated on a package that has no dynamic axis. tvalidator's command line always does that.
    causes:
      - cause: toolchain
        reason: The model may well be right; the gate calls tvalidator's Python class, which works.
        next: *gate
      - {cause: environment, reason: "A static package belongs to test_thinker, not to test_dynamic.", next: *gate}
  - id: kernel-limit
    stage: run
    pattern: \b(?P<op>\w+)\.[ch]:\d+ \| .*([Ss]upport|Only)|^(\w+ )?do not support|^(Unsupported (padding|data type\.)|Invalid padding|Only .* supported!|Data type not supported|pads error|SoftmaxInt supports)
    example: "conv2d do not support: kernel > 12"
    means: A kernel says that it does not handle this node's type, shape or attributes.
    causes:
      - {cause: structure, reason: The kernel takes less than the packer lets through., next: *check}
      - {cause: toolchain, reason: The packer should have refused the node., next: *bundle}
  - id: kernel-assertion
    stage: run
    pattern: '\b(?P<op>\w+)\.(c|h|cc|cpp):\d+( \| |: .*Assertion)|^\[\w+\]\[\d+\].*(failed|error)|(?i:luna error)'
    example: iqsub.c:30 | num_tensor == (op->num_input_ + op->num_output_ + 1) failed.
    means: >-
      The runtime stopped on one of its own checks. Through a pipe this line is lost, and only exit status 134 remains.
    causes:
      - {cause: toolchain, reason: The packer wrote a package that the runtime does not expect., next: *bundle}
      - {cause: structure, reason: Another form of the layer may avoid that kernel path., next: *check}
    broad: true
  - id: runtime-call
    stage: run
    pattern: 'Failed to t\w+: ret = |\bt[A-Z]\w+ failed (with code|for input)'
    example: "Failed to tForward: ret = -1"
    means: A call into the runtime returned an error.
    causes:
      - {cause: toolchain, reason: The package was accepted and then could not be run., next: *gate}
    vague: true
  - id: no-output
    stage: run
    pattern: ^no complete output
    example: no complete output
    means: The simulator ended without an error, but did not write outputs of the size that the package declares.
    causes:
      - {cause: toolchain, reason: The packer and the runtime disagree on an output., next: *bundle}
  - id: dynamic-crash
    tools: [test_dynamic]
    stage: run
    pattern: ^exit status 139\b
    example: exit status 139 (SIGSEGV)
    means: test_dynamic crashed without a word.
    causes:
      - cause: environment
        reason: It does so on a package that was packed without -c, and on too few arguments.
        next: *gate
      - {cause: toolchain, reason: A kernel may have left its buffers., next: *bundle}
