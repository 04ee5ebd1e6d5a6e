#!/usr/bin/env bash
# Runs cargo in the build cache, with the prebuilt RocksDB if there is one.
# Usage: cargo.sh build|test|clippy|run [ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

verb=${1:?build, test, clippy or run}
shift
if has_prebuilt_rocksdb; then
  set -- --features system-rocksdb "$@"
fi
exec cargo "$verb" --locked "$@"
