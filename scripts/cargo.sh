#!/usr/bin/env bash
# Runs cargo in the build cache, with the prebuilt RocksDB if there is one.
# Usage: cargo.sh build|test|clippy|run [ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

verb=${1:?build, test, clippy or run}
shift

# Checkouts share the cache, and cargo would take one's build for another's if its files are older.
last_checkout=$CARGO_TARGET_DIR/pwg-checkout
if [ "$(cat "$last_checkout" 2>/dev/null)" != "$PWD" ]; then
  rm -rf "$CARGO_TARGET_DIR"/*/.fingerprint/pwg-*
  mkdir -p "$CARGO_TARGET_DIR"
  echo "$PWD" >"$last_checkout"
fi

if has_prebuilt_rocksdb; then
  set -- --features system-rocksdb "$@"
fi
exec cargo "$verb" --locked "$@"
