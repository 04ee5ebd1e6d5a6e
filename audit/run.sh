#!/usr/bin/env bash
# Installs audit sites, then audits them where they can reach nothing but loopback.
# Usage: run.sh [--wide] [SITE...] [-- FLAG...]    with the flags of `pwg audit`
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

recipes=(audit/*/goals.json)
corpus=()
if [ "${1:-}" = --wide ]; then
  recipes=(audit/{wide,sealed}/*/goals.json)
  corpus=(--sites audit/wide.json)
  [[ " $* " == *" --out"* ]] || corpus+=(--out out/audit-wide)
  shift
fi

names=()
while [ $# -gt 0 ] && [[ $1 != -* ]]; do
  names+=("$1")
  shift
done
[ "${1:-}" != -- ] || shift
audit=("$pwg" audit ${names[@]+"${names[@]}"} ${corpus[@]+"${corpus[@]}"} "$@")

case " $* " in
*" --graphs"* | *" --stored "*) exec "${audit[@]}" ;;
esac

if [ ${#names[@]} = 0 ]; then
  for goals in "${recipes[@]}"; do names+=("$(basename "$(dirname "$goals")")"); done
fi
for name in "${names[@]}"; do audit/site.sh install "$name"; done

# A user is root in a namespace only to bring loopback up, and is themselves again after.
if [ "$(id -u)" = 0 ]; then
  isolated=(unshare --net sh -c 'ip link set lo up && exec "$@"' sh)
else
  isolated=(unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' sh
    unshare --map-user="$(id -u)" --map-group="$(id -g)")
fi
PATH=$PATH:/usr/sbin:/sbin
if "${isolated[@]}" true 2>/dev/null; then
  exec "${isolated[@]}" "${audit[@]}"
fi
echo "No network namespace can be made here, so the sites run on plain loopback." >&2
exec "${audit[@]}"
