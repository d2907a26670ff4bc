repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: scripts/ruff check --fix --force-exclude
        language: system
        types_or: [python, pyi, jupyter]
        require_serial: true
      - id: ruff-format
        name: ruff format
        entry: scripts/ruff format --force-exclude
        language: system
        types_or: [python, pyi, jupyter]
        require_serial: true
