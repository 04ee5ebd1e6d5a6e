#!/usr/bin/env bash
# Writes the candidates for the goals of the open apps, from their stored crawls. It opens no browser.
# Usage: extract.sh OUT FOLDER...    where each FOLDER holds an audit's graphs
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh
out=$1
shift
mkdir -p "$out"
rm -f "$out"/*.jsonl

extract_app() {
  local app=$1 graphs=$2 sites
  for sites in audit/sites.json audit/wide.json audit/more-goals/{tuning,training}.json; do
    grep -qE "\"($app|(wide/)?$app/goals.json)\"" "$sites" || continue
    PWG_MODEL=${PWG_MODEL:-$PWG_TEST_MODEL} "$pwg" audit "$app" --sites "$sites" --graphs "$graphs" \
      --out "$out" --write-candidates --json >/dev/null
  done
}
export -f extract_app
export out

for goals in audit/*/goals.json audit/wide/*/goals.json; do
  app=$(basename "$(dirname "$goals")")
  for graphs in "$@" ""; do
    [ -d "$graphs/$app" ] && break
  done
  [ -n "$graphs" ] || { echo "None of $* has a crawl of $app. Run make audit and make audit-wide." >&2 && exit 1; }
  printf '%s\0' "$app" "$graphs"
done | xargs -0 -n 2 -P "$(getconf _NPROCESSORS_ONLN)" bash -euc 'extract_app "$@"' -
