#!/usr/bin/env bash
# Installs the last commit as a user would, from its packed crate and from a git URL, with default
# features. With the sources gone, each binary must then pass the audit of a real app.
# Usage: try_install.sh [FLAG...]    with further flags of `cargo install`
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet . "$scratch/clone"
(
  cd "$scratch"
  cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml --target-dir packed
  tar -xzf packed/package/pwg-*.crate
  cargo install --locked "$@" --root from-crate --path pwg-*/
  cargo install --locked "$@" --root from-git --git "file://$scratch/clone" pwg
  rm -rf clone packed pwg-*
)

for source in crate git; do
  PWG_MODEL=none PWG_BINARY=$scratch/from-$source/bin/pwg \
    audit/run.sh django-admin -- --out "out/install-$source"
done
