# yaml-language-server: $schema=../schema/toolchains.schema.json
format_version: 1
thinker:
  - version: "3.0.4"
    repository: LISTENAI/thinker
    commit: 562ddc70886ecbea6b24614ee77a46dfc8e85654
    default_platform: venus
    option_defaults:
      threshold1: 655360
      threshold2: 655360
      threshold3: 655360
      threshold4: 655360
      ramsize: 655360
      psramsize: 8388608
      dma_prefetch: true
    install:
      # pythinker declares only onnx, and uses names that newer numpy has dropped.
      requirements: [pythinker==3.0.4, onnx==1.17.0, numpy==1.23.5, sympy, cffi]
      pythons: ["3.11", "3.10", "3.9"]
  - version: "3.0.14"
    repository: LISTENAI/thinker
    commit: 8bb3381b16c3ba40a3b1beb0f345e1e516fa9347
    default_platform: venus
    option_defaults:
      threshold1: 655360
      threshold2: 655360
      threshold3: 655360
      threshold4: 655360
      # Unset, each of these two is the platform's own size.
      ramsize: 655360
      psramsize: 8388608
      dma_prefetch: true
    note: >-
      The records of Thinker 3.0.14 are for commit 8bb3381b, which is 3.0.14 plus later work and calls itself 3.1.0. It
      was not run. Its Quant checks, constant folding, fusions, choice of layout and tensor placement could not be read
      and are taken from 3.0.4, so memory figures are estimates.
linger:
  - {version: "1.1.1", repository: LISTENAI/linger, commit: 89247220d48fe9f159b329a0c155377dabfad0c0}
  - {version: "3.0.4", repository: LISTENAI/linger, commit: 387c12b0aa584a83bb3eb57540db494d68b73893}
  - {version: "3.0.9", repository: LISTENAI/linger, commit: 443a135453c0ae73bebdb67e80910443da7d0401}
