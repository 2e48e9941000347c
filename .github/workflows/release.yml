# Pushing a tag such as v0.1.0 drafts a release with an archive and a .vsix for each platform.
# DuckDB and SQLite are linked through cgo, so each platform builds its own.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - if: runner.os == 'Windows'
        run: choco install make --no-progress
      - run: make dist VERSION="${GITHUB_REF_NAME#v}"
      - name: Try the archive
        run: |
          mkdir trial
          tar -xzf dist/*.tar.gz -C trial
          runnel=$(find "$PWD/trial" -type f \( -name runnel -o -name runnel.exe \))
          "$runnel" init trial/library
          "$runnel" check --project-dir trial/library
          "$runnel" build --project-dir trial/library
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.tar.gz
            dist/*.vsix
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- * > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
