name: CI
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "0 3 * * *"
permissions:
  contents: read
env:
  CHROMIUM: /usr/bin/google-chrome
jobs:
  check:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        steps: [lint test, scenarios page instructions, same-bits portable install, adapters, bindings, fuzz]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable
      - run: bash .ci/run ${{ matrix.steps }}
  campaign:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked cargo-fuzz
      - run: JOBS=$(nproc) fuzz/campaign
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: fuzz/artifacts
