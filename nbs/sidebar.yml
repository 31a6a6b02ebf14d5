# The site has these pages and no others. Each path is a glob, relative to this directory, and a
# file is listed at its first match.
website:
  sidebar:
    contents:
      - text: Home
        href: index.ipynb
      - section: Translation
        contents:
          - 0?_*.ipynb
      - section: Scoring with BERT
        contents:
          - 1[0-4]_*.ipynb
      - section: Understanding the model
        contents:
          - 1?_*.ipynb
      - section: Guides
        contents:
          - guides/translating.ipynb
          - guides/score_files.ipynb
          - guides/scoring_models.ipynb
          - guides/own_data.ipynb
          - guides/training_runs.ipynb
          - guides/command_line.ipynb
          - guides/file_formats.ipynb
          - guides/limits.ipynb
          - guides/colab.ipynb
          - guides/teaching.ipynb
          - guides/checks.ipynb
          - guides/glossary.ipynb
          - guides/results.ipynb
          - guides/speed.ipynb
          - guides/*.ipynb
      - section: Reference
        contents:
          - reference/index.ipynb
          - reference/*.ipynb
      - section: About
        contents:
          - text: Model card, zh-en
            href: ../nmt_tutorial/assets/zh-en/README.md
          - text: Model card, en-zh
            href: ../nmt_tutorial/assets/en-zh/README.md
          - ../CHANGELOG.md
          - ../CONTRIBUTING.md
