#!/usr/bin/env bash
# Runs the benchmark in benches/NAME on PWG_BINARY, else on a release build.
# Usage: bench.sh crawl|live|extension [--help]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh
name=${1:?crawl, live or extension}
shift

if [ -z "${PWG_BINARY:-}" ]; then
  scripts/setup.sh compiler browser
  scripts/cargo.sh build --release
  export PWG_BINARY=$CARGO_TARGET_DIR/release/pwg
fi

[ "$name" != extension ] || exec node benches/extension.mjs "$@"

export PWG_BENCH_MODULES=$cache/bench-$name
if ! cmp -s "benches/$name/package.json" "$PWG_BENCH_MODULES/installed.json"; then
  mkdir -p "$PWG_BENCH_MODULES"
  cp "benches/$name/package.json" "$PWG_BENCH_MODULES/"
  npm install --prefix "$PWG_BENCH_MODULES" --silent --ignore-scripts --legacy-peer-deps --no-audit
  cp "benches/$name/package.json" "$PWG_BENCH_MODULES/installed.json"
fi
exec python3 -B "benches/$name/run.py" "$@"
