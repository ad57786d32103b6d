# yaml-language-server: $schema=../../schema/diagnostics.schema.json
format_version: 3
title: tvalidator
tools:
  - name: tvalidator
    stage: numerics
    packages: [tvalidator, linger]
    begins: Starting generate inputs for linger|ThinkerRunner start|Consistency verification start
    succeeds: Consistency verification passed
    # Lines that quote the model's names, Python's warnings, and the chatter of CMake and the compiler.
    harmless: '^-> (Path reached|ACTION|SUCCESS|Traversing)|^Processing path|^\S+:\d+: \w*Warning: |^-- |^\[ *\d+%\] |^\d* *\| |: (warning|note): |^In file included|^from \S+:\d+[,:]$'
    caveat: tvalidator compares the tensors that both sides dumped, for one input.
signatures:
  - id: tail-unwritten
    stage: numerics
    pattern: Consistency verification failed
    elsewhere: 'First mismatch tensor: (?P<tensor>.+)(\n.*){1,8}?\n-+\n(?=\| (\d\d|\([1-9]))(\|[^|\n]+\| *-?\d+ *\| *0 *\|\n){8}'
    example: Consistency verification failed!
    means: >-
      The start of the tensor is right and the simulator left the rest at zero.
      Most kernels compute only the first sample of a batch.
    causes:
      - {cause: structure, reason: Export with a batch of 1., next: &check lnnkb check MODEL -p PLATFORM}
      - cause: toolchain
        reason: The packer should have refused the node.
        next: &gate lnnkb gate MODEL -p PLATFORM --out-dir gate
  - id: mismatch
    stage: numerics
    pattern: Consistency verification failed
    elsewhere: 'First mismatch tensor: (?P<tensor>.+)|\Z'
    example: Consistency verification failed!
    means: >-
      The simulator and Linger computed different values; tvalidator exits with status 0 all the same.
      The tensor that it calls the first can lie behind the real one, because it cannot order names that hold a slash.
    causes:
      - {cause: toolchain, reason: The packer accepted a node that the runtime computes differently., next: *gate}
      - {cause: structure, reason: "Known cases, such as a batch above 1, can be avoided in the model.", next: *check}
      - {cause: environment, reason: The package may stem from another export of the model., next: *gate}
  - id: nothing-compared
    pattern: No corresponding files found to compare
    example: No corresponding files found to compare.
    means: Linger and the simulator dumped no tensor under the same name, so nothing was compared. This is not a pass.
    causes:
      - cause: toolchain
        reason: The packer renames tensors and Linger dumps only some; the gate compares the outputs.
        next: *gate
      - {cause: environment, reason: The library may have been built without THINKER_RESULT_DUMP., next: *gate}
  - id: no-dumps
    pattern: "Error: Directory not found at|Expected dump directory does not exist"
    example: "Error: Directory not found at 'workspace/data'"
    means: One side wrote no dumps.
    causes:
      - cause: environment
        reason: The library needs THINKER_RESULT_DUMP, and ./workspace/data must exist.
        next: mkdir -p workspace/data
  - id: library
    pattern: Failed to load library at|'NoneType' object has no attribute 'tGetMemoryPlan'|Model resource file not found
    example: "Error: Failed to load library at ./bin/libthinker.so."
    means: >-
      tvalidator could not open the library of -l or the package of -r. It goes on, and fails later for another reason.
    causes:
      - cause: environment
        reason: The path is wrong or the simulator is not built.
        next: ls -l bin/libthinker.so model.pkg
  - id: validator-platform
    pattern: "Unsupported platform: <"
    example: "Unsupported platform: <None>"
    means: tvalidator takes the platform from the model's nodes, and has no simulator for what it found there.
    causes:
      - {cause: toolchain, reason: The gate compares without it., next: *gate}
      - {cause: environment, reason: "The model may be a float one, or from Linger 1.", next: *check}
  - id: build
    pattern: '^CMake Error|^make(\[\d+\])?: \*\*\*|in validator\.py:_build_thinker'
    example: 'CMake Error: The source directory "." does not appear to contain CMakeLists.txt.'
    means: >-
      Without -l, tvalidator deletes ./build and builds the simulator there, which works only in Thinker's source
      folder.
    causes:
      - cause: environment
        reason: Give it a library that is already built.
        next: tvalidator -g MODEL -r model.pkg -l DIR/bin/libthinker.so
  - id: validator-memory
    pattern: "(Share|PSRAM) buffer overflow: Required"
    example: "Share buffer overflow: Required 500032, but only 393216 available."
    means: >-
      tvalidator's own buffers are too small for the package. On venus it allows less shared memory than the chip has.
    causes:
      - {cause: toolchain, reason: The packer has already found that the plan fits., next: *gate}
      - cause: threshold
        reason: A plan within the smaller size can be validated.
        next: lnnkb fix MODEL -o fixed.onnx -p PLATFORM -r 393216
  - id: validator-inputs
    tools: [tvalidator]
    pattern: Dynamic symbol info must be provided|in (utils\.py:_get_input_info|validator\.py:(parse_dynamic_cfg|main))\b
    example: Dynamic symbol info must be provided!
    means: --cfg lacks a dynamic axis or is malformed, or the files of -i do not fit the model's inputs.
    causes:
      - cause: environment
        reason: --cfg takes NAME=MIN:MAX:FACTOR for each axis, and -i one .npy file for each input.
        next: *gate
  - id: linger-lacks-operator
    pattern: Current Version don.t support the (?P<op>\w+) ops
    example: Current Version don't support the iqDiv ops.
    means: Linger's reference runner cannot compute this operator. That says nothing about the package.
    causes:
      - {cause: toolchain, reason: The gate falls back on lnnkb's reference arithmetic., next: *gate}
  - id: linger-fails
    pattern: ^Error occured in .* , error message is|Generate input <.*> failed|Could not extract quant params
    example: Generate input <input> failed.
    means: The Linger side of the comparison failed before the package was run.
    causes:
      - cause: toolchain
        reason: Linger's runner handles less than Linger exports; the gate falls back on lnnkb's reference arithmetic.
        next: *gate
      - {cause: environment, reason: The model may stem from another Linger release., next: python -m pip show linger}
  - id: validator-crash
    tools: [tvalidator]
    pattern: ^(?!Keyboard|SystemExit|Memory)\w+ in \w+\.py
    example: "KeyError in validator.py:_generate_input: 'x'"
    means: tvalidator itself crashed.
    causes: [{cause: toolchain, reason: The gate can compare without it., next: *gate}]
    broad: true
  - id: outputs-differ
    stage: numerics
    pattern: "^the simulator differs from (the reference|Linger)(, first at tensor '(?P<tensor>.*)')?: "
    example: "the simulator differs from the reference: 3 of 64 values differ, by up to 7"
    means: The gate found that the simulator's output is not what the model's operators define.
    causes:
      - cause: toolchain
        reason: The packer accepted a node that the runtime computes differently.
        next: lnnkb bundle MODEL -p PLATFORM --out-dir bundle
      - {cause: structure, reason: Known cases can be avoided in the model., next: *check}
