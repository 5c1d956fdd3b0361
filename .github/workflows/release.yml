# Packs Skidpad for Linux, Windows and macOS. For a tag such as v0.2.0, it drafts a release with the three.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # An older Ubuntu, so that the program runs with an older C library.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/package native
      - run: target/release/skidpad test sedan
      - uses: actions/upload-artifact@v4
        with:
          name: skidpad-${{ matrix.system }}
          path: target/packages/*

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "Skidpad $GITHUB_REF_NAME" skidpad-*
        env:
          GH_TOKEN: ${{ github.token }}
