# `python -m generators` writes build/docs and build/nav.yml (from docs/nav.yml); `make site` runs both steps.
INHERIT: build/nav.yml
site_name: lnnkb
site_description: Is this ONNX node supported by LISTENAI's LNN toolchain, and under which conditions?
site_url: !ENV [SITE_URL, ""]
docs_dir: build/docs
copyright: Apache-2.0. An independent project; run results come from the vendor's x86 simulator, not from a chip.

theme:
  name: material
  custom_dir: generators/theme
  font: false # the site loads nothing from other hosts
  favicon: assets/logo.svg
  logo: assets/logo.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.prune
    - navigation.tabs
    - navigation.top
    - search.highlight
    - toc.follow
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light mode}

extra_css: [assets/site.css]
extra_javascript:
  - assets/data.js
  - assets/lookup.js
  - assets/releases.js
  - assets/language.js
  - assets/search.js
  - assets/matrix.js
  - assets/compare.js
  - assets/reports.js
  - assets/checker.js

plugins:
  - search:
      separator: '[\s\u200b\-,:!=\[\]()"''`/]+|\.(?!\d)'

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
