#!/usr/bin/env bash
# Prints the path of a release build of the release that crawls are compared with, and builds it if need be.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

commit=69c8427
folder=$cache/baseline-$commit
if [ ! -x "$folder/pwg" ]; then
  mkdir -p "$folder/source"
  git archive "$commit" | tar -x -C "$folder/source"
  CARGO_TARGET_DIR=$folder/target "$folder/source/scripts/cargo.sh" build --release >&2
  mv "$folder/target/release/pwg" "$folder/pwg"
  rm -r "$folder/source" "$folder/target"
fi
echo "$folder/pwg"
