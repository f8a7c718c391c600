name: Toolchain
description: Provides micromamba, from which make installs the pinned tools, and caches them with the build.

runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/entlab
          ~/.cargo/registry
          target
        key: ${{ github.job }}-${{ hashFiles('Cargo.lock', 'scripts/setup-*', 'scripts/bindgen/Cargo.lock') }}
        restore-keys: ${{ github.job }}-
