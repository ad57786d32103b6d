# yaml-language-server: $schema=../../schema/diagnostics.schema.json
format_version: 3
title: Any program
signatures:
  - id: missing-module
    pattern: No module named|^ImportError\b(?!.*do not support)|cannot import name|module '(numpy|onnx|torch|google)[\w.]*' has no attribute|numpy\.dtype size changed|Descriptors cannot (not )?be created|compiled using NumPy|was removed in (the )?NumPy
    example: No module named 'sympy'
    means: >-
      A Python package is missing or has the wrong version. pythinker declares too few: tpacker also needs sympy, cffi
      and an older numpy and onnx, and tvalidator needs torch and Linger.
    causes:
      - {cause: environment, reason: lnnkb can install a packer that starts., next: lnnkb toolchain install}
  - id: shared-library
    pattern: 'error while loading shared libraries|cannot open shared object file|undefined symbol: |version .GLIBC\w*_[\d.]+. not found|Exec format error|wrong ELF class'
    example: "error while loading shared libraries: libthinker.so: cannot open shared object file"
    means: The program cannot load a library, or was built for another system.
    causes:
      - cause: environment
        reason: LD_LIBRARY_PATH must hold the simulator's bin folder, and its build must be complete.
        next: ldd bin/test_thinker
  - id: bad-arguments
    pattern: '^\S+: error: (argument|unrecognized arguments|the following arguments|ambiguous option|Either --)'
    example: "tpacker: error: argument -p/--platform: invalid choice: 'venusA'"
    means: The command line is not one that the program takes. tpacker wants platform names in lower case.
    causes:
      - cause: environment
        reason: The gate builds the commands for you.
        next: &gate lnnkb gate MODEL -p PLATFORM --out-dir gate
  - id: not-found
    pattern: 'command not found|: not found$|is not recognized as|不是内部或外部命令|未找到命令|^exit status 12[67]\b'
    example: "bash: tpacker: command not found"
    means: The program is not installed, not on PATH, or not executable.
    causes:
      - {cause: environment, reason: The model was never looked at., next: lnnkb toolchain install}
  - id: file-system
    pattern: '\[(Errno (2|13|20|21|28|30|36)|WinError \d+)\]|: (No such file or directory|Permission denied|No space left on device)$|没有那个文件或目录|权限不够'
    example: "[Errno 2] No such file or directory: 'model.onnx'"
    means: A file or folder is missing, or cannot be written. tpacker does not create the folder of -o.
    causes:
      - {cause: environment, reason: The gate runs every program in a fresh folder., next: *gate}
  - id: text-encoding
    pattern: codec can.t (en|de)code
    example: '''gbk'' codec can''t encode character ''\u2705'''
    means: The program read or printed text that the system's encoding cannot hold, such as a name that is not ASCII.
    causes:
      - {cause: environment, reason: Python's UTF-8 mode avoids most of these., next: export PYTHONUTF8=1}
      - cause: toolchain
        reason: The package format stores names as ASCII.
        next: &bundle lnnkb bundle MODEL -p PLATFORM --out-dir bundle
  - id: crash
    stage: run
    pattern: '^exit status (13[2-69]|-1073741819|3221225477)\b|Segmentation fault|\bAborted\b|Floating point exception|Bus error|Illegal instruction|stack smashing detected|double free|(free|malloc|munmap_chunk)\(\): |段错误|已放弃|浮点数例外'
    example: exit status 139 (SIGSEGV)
    means: The program crashed. If its output went to a pipe or file, the last lines, with the reason, were lost.
    causes:
      - cause: toolchain
        reason: A package that packs should not crash the runtime; the gate keeps the last lines.
        next: *gate
      - cause: structure
        reason: The check knows nodes that pack and then crash.
        next: &check lnnkb check MODEL -p PLATFORM
      - {cause: environment, reason: "The package, the inputs and the library may not belong together.", next: *gate}
    broad: true
  - id: hang
    stage: run
    pattern: ^exit status (124|142|152)\b
    example: exit status 124 (timeout)
    means: The program did not end in the time that it was given.
    causes:
      - {cause: toolchain, reason: Some kernels loop for ever when the packer gave them no workspace., next: *check}
      - cause: environment
        reason: A large model on a busy machine may only need longer.
        next: lnnkb gate MODEL -p PLATFORM --out-dir gate --timeout 1200
    broad: true
  - id: killed
    pattern: ^exit status (130|137|143)\b|\bKilled\b|^Terminated$|已杀死|^(MemoryError|KeyboardInterrupt)\b|Unable to allocate .* for an array
    example: exit status 137 (SIGKILL)
    means: The program was ended from outside, or this computer ran out of memory.
    causes:
      - {cause: environment, reason: Look for a memory or time limit on the job., next: *gate}
      - {cause: toolchain, reason: It may have been ended because it hung., next: *check}
    broad: true
  - id: some-error
    pattern: (?i)(?<![\w/.-])(errors?|fail(s|ed|ure)?|fatal|traceback|exception|abort|panic)(?![\w/-]|\.\w)|❌|错误|失败|^\w+(Error|Exception)\b
    example: "Error: something else"
    means: The log reports a failure that no record describes.
    broad: true
    vague: true
  - id: exit-status
    pattern: "^exit status "
    example: exit status 1
    means: The program failed, and its log does not say why.
    broad: true
    vague: true
