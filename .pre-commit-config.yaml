# `make hooks` installs these. They run the tools in .venv, so they agree with `make lint`.
repos:
  - repo: local
    hooks:
      - id: lnnkb-fmt
        name: lnnkb fmt
        entry: .venv/bin/lnnkb fmt
        language: system
        files: ^matrix/.*\.ya?ml$
        require_serial: true
      - id: lnnkb-lint
        name: lnnkb lint
        entry: .venv/bin/lnnkb lint
        language: system
        files: ^(matrix|schema|lnnkb/records)/
        pass_filenames: false
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude --fix
        language: system
        types: [python]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
        require_serial: true
      - id: actionlint
        name: actionlint
        entry: .ci/actionlint
        language: script
        files: ^\.github/workflows/
