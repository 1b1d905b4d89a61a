name: Test

on:
  pull_request:
  # The Pages workflow runs this on main before it deploys.
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: cargo-${{ hashFiles('Cargo.lock') }}
          restore-keys: cargo-
      # Pinned, so that a new lint in a new Rust fails no unrelated change.
      - run: rustup toolchain install 1.96.0 --profile default && rustup default 1.96.0
      - run: make test
      - uses: actions/upload-pages-artifact@v4
        with:
          path: www/dist
