#!/usr/bin/env bash
# Crawls a site and shows what pwg can then answer. With no URL, the site is fixtures/demo.
# Usage: demo.sh [URL]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

# Prints a command as it would be typed, then runs it.
show() {
  local word line='$ pwg'
  for word in "$@"; do
    if [[ $word =~ ^[[:alnum:]\ ]*\ [[:alnum:]\ ]*$ ]]; then
      line+=" '$word'"
    else
      line+=$(printf ' %q' "$word")
    fi
  done
  printf '\n%s\n' "$line"
  "$pwg" "$@"
}

if [ -n "${1:-}" ]; then
  show crawl --start "$1"
  show howto --host "$1" --list
  printf '\nAsk your own questions:\n  %q howto "add a user" --host %q\n' "$pwg" "$1"
  printf '  %q find "some text" --host %q\n' "$pwg" "$1"
  exit
fi

# The sample has a data folder of its own, so it never sits among the user's sites.
export PWG_HOME=$cache/demo
rm -rf "$PWG_HOME"

# A named pipe, as the bash of macOS has no coproc.
scratch=$(mktemp -d)
mkfifo "$scratch/address"
fixtures/demo/serve.py 0 >"$scratch/address" &
server_id=$!
trap 'kill "$server_id"; rm -r "$scratch"' EXIT
exec 3<"$scratch/address"
read -r address <&3

show crawl "$address"
show howto "add a tool"
show howto "download the loans as CSV"
show find "Okafor"
show howto "book a flight" || [ $? = 2 ]
printf '\nAsk your own questions:\n  PWG_HOME=%q %q howto "change my password"\n' "$PWG_HOME" "$pwg"
