name: checks

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # a dependency can drop a wheel without any change here

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    steps:
      - name: Check out cockpit/parsers and cockpit/widgets as links
        if: runner.os == 'Windows'
        run: git config --global core.symlinks true
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}

      - name: Linters and all tests
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq tmux
          .ci/run
      - name: All tests
        if: runner.os == 'macOS'
        run: |
          brew install tmux
          uv run pytest -n auto
      - name: The core's tests
        if: runner.os == 'Windows'
        run: >-
          uv run pytest -n auto tests/test_files.py tests/test_projects.py tests/test_settings.py
          tests/text tests/analysis tests/history tests/search tests/notes tests/install tests/cli
          tests/guidance

  wheels:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - run: uv run .ci/wheels.py
