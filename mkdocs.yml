site_name: eascheck
site_dir: site
use_directory_urls: false # so that the site can be read straight from the disk
strict: true
hooks: [docs/hooks.py]
exclude_docs: "*.py\n__pycache__"
theme:
  name: readthedocs
  highlightjs: false # it would be fetched from another host
extra_css: [site.css]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: { warnings: false }
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            heading_level: 2
            merge_init_into_class: true
            filters: ["!^_"]
validation:
  anchors: warn
  omitted_files: warn
nav:
  - index.md
  - tutorial.md
  - Give it a class:
      - files.md
      - families.md
      - formulas.md
      - sequences.md
  - Bound the mistakes:
      - bounds.md
      - games.md
      - trees.md
      - rankings.md
      - distributions.md
  - Keep the evidence:
      - certificates.md
      - lean.md
      - notebooks.md
  - Try a conjecture:
      - measures.md
      - find.md
      - atlas.md
  - Test a learner:
      - audit.md
      - testing.md
      - learners.md
  - Work at scale:
      - performance.md
      - parallel.md
  - Study the papers:
      - statements.md
      - proofs.md
      - errata.md
      - open-problems.md
      - simulations.md
      - machines.md
      - universal.md
  - Reference:
      - commands.md
      - reference/commands.md
      - reference/eascheck.md
      - reference/families.md
      - reference/learners.md
      - reference/testing.md
      - reference/testing.strategies.md
      - reference/formats.md
      - reference/display.md
      - reference/simulations.md
      - reference/machines.md
      - reference/catalogue.md
      - reference/lemmas.md
      - changelog.md
      - development.md
