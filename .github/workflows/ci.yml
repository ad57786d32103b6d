name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          # The last is the default, and the newest on which the vendor's packer starts. The first is for .ci/oldest.
          python-version: |
            3.10
            3.11
          cache: pip
      - uses: actions/setup-go@v5 # .ci/actionlint builds actionlint with it
        with:
          go-version: stable
          cache: false
      - run: .ci/run
