name: Release binaries

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: hein${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.94 --profile minimal --target "$TARGET"
      - run: cargo +1.94 build --locked --release --target "$TARGET"
      - run: tar -czf "hein-$TARGET.tar.gz" LICENSE README.md docs -C "target/$TARGET/release" "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: hein-*.tar.gz

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" hein-*.tar.gz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
