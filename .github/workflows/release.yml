# A tag such as v1.2.3 makes a draft release, with an archive for each platform on which the binary
# built, crawled and answered.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the crate's version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: EmbarkStudios/cargo-deny-action@v2
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  binary:
    needs: draft
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that there is a runner for, since a binary needs its glibc or a later one.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-14]
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup default stable
      - run: make dist
      - run: gh release upload "$GITHUB_REF_NAME" out/dist/*.tar.gz* out/dist/*.zip --clobber
        env:
          GH_TOKEN: ${{ github.token }}
