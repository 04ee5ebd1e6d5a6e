#!/usr/bin/env bash
# Fuzzes pwg's parsers, each for FUZZ_SECONDS (180). What fails is saved in fuzz/artifacts.
# Usage: fuzz.sh [TARGET...]    with the targets in fuzz/fuzz_targets
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

command -v cargo-fuzz >/dev/null || cargo install --quiet --locked cargo-fuzz@0.13.1
cp Cargo.lock fuzz/ # So that the same versions are fuzzed as are released.

# pwg has no unsafe code, and with no sanitizer a stable compiler will do.
flags=(--dev --sanitizer none --target-dir "$cache/fuzz/target")
if has_prebuilt_rocksdb; then
  flags+=(--features system-rocksdb)
  LD_LIBRARY_PATH=$(pkg-config --variable libdir rocksdb)
  export LD_LIBRARY_PATH
fi

# shellcheck disable=SC2046 # The names have no spaces.
[ $# -gt 0 ] || set -- $(cargo fuzz list)
for target; do
  corpus=$cache/fuzz/corpus/$target
  mkdir -p "$corpus"
  cargo fuzz run "${flags[@]}" "$target" "$corpus" "fuzz/inputs/$target" -- \
    -max_total_time="${FUZZ_SECONDS:-180}" -timeout=10 -print_final_stats=1
done
