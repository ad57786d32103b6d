# yaml-language-server: $schema=../schema/toolchains.schema.json
format_version: 3
since: "3.0.4"
linger:
  - {version: "1.1.1", repository: LISTENAI/linger, commit: 89247220d48fe9f159b329a0c155377dabfad0c0}
  - {version: "3.0.4", repository: LISTENAI/linger, commit: 387c12b0aa584a83bb3eb57540db494d68b73893}
  - {version: "3.0.9", repository: LISTENAI/linger, commit: 443a135453c0ae73bebdb67e80910443da7d0401}
  - version: "3.0.10"
    repository: LISTENAI/linger
    commit: 89e04b2d5b295d87f9ffd330a95d4e59b82001fe
    only_read: true
    disables_by_glob: true
    note: Linger 3.0.10 was read from source, and not run.
  - version: "3.1.0"
    repository: LISTENAI/linger
    commit: 986992f5134bb8d5591f5f4919d8aa03c54ee7e2
    only_read: true
    disables_by_glob: true
    note: Linger 3.1.0 was read from source, and not run.
  - version: "3.1.1"
    repository: LISTENAI/linger
    commit: e761ce2ea1c6326482c0d1e2588a66b2160ba0d5
    only_read: true
    disables_by_glob: true
    note: Linger 3.1.1 was read from source, and not run.
