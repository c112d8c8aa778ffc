name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  octave:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, python: "3.11"}
          - {os: ubuntu-24.04-arm, python: "3.13"}
          - {os: macos-latest, python: "3.13"}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Give Octave something to draw with
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y gnuplot-nox fonts-freefont-otf
      - run: make test
      - run: make test-matlab-rules
      - run: make test-install
      - run: make demo lint docs
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist/

  # A newer Octave than Ubuntu's, with an 8-bit image library and no compilers of its own.
  octave-conda:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      OCTAVE: ${{ github.workspace }}/.venv/bin/octave
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: make setup
      - run: sh tools/matlab.sh conda
      - run: make test demo

  # Everything, parity tests included, on a runner with a licensed `matlab` on its path. To turn it
  # on, put that runner's label in the repository variable MATLAB_RUNNER.
  matlab:
    if: vars.MATLAB_RUNNER != '' && github.event_name != 'pull_request'
    runs-on: ${{ vars.MATLAB_RUNNER }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: make test
      - run: make test-install
      - run: make demo

  # On GitHub's runners the licence comes with MathWorks' action, so make cannot start MATLAB. These
  # are the MATLAB statements of `make mex test demo`, and the self-test. R2021a is the oldest
  # release that the action installs.
  matlab-hosted:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-latest, release: R2021a}
          - {os: ubuntu-latest, release: latest}
          - {os: windows-latest, release: latest}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      MLM_LICENSE_TOKEN: ${{ secrets.MLM_LICENSE_TOKEN }} # Only for a private repository.
    steps:
      - uses: actions/checkout@v4
      - uses: matlab-actions/setup-matlab@v2
        with:
          release: ${{ matrix.release }}
      - uses: matlab-actions/run-command@v2
        with:
          command: addpath('matlab'); twinbench.build_mex; twinbench.selftest
      - uses: matlab-actions/run-command@v2
        with:
          command: addpath('tests/matlab'); run_tests
      - uses: matlab-actions/run-command@v2
        with:
          command: addpath('matlab'); demo

  # Windows has no make, so this installs as a user would.
  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - run: twinbench doctor
      - run: twinbench demo
        working-directory: ${{ runner.temp }}
