#!/usr/bin/env bash
# Runs the crawler's benchmark on PWG_BINARY, else on a release build.
# Usage: bench_crawl.sh [--part floor|loads|crawlee|ask|workers|scale]... [--tiny]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

if [ -z "${PWG_BINARY:-}" ]; then
  scripts/setup.sh compiler browser
  scripts/cargo.sh build --release
  export PWG_BINARY=$CARGO_TARGET_DIR/release/pwg
fi

export PWG_BENCH_MODULES=$cache/bench-crawl
if ! cmp -s benches/crawl/package.json "$PWG_BENCH_MODULES/installed.json"; then
  mkdir -p "$PWG_BENCH_MODULES"
  cp benches/crawl/package.json "$PWG_BENCH_MODULES/"
  npm install --prefix "$PWG_BENCH_MODULES" --silent --ignore-scripts --legacy-peer-deps --no-audit
  cp benches/crawl/package.json "$PWG_BENCH_MODULES/installed.json"
fi
exec python3 -B benches/crawl/run.py "$@"
