#!/usr/bin/env bash
# Installs audit sites, then audits them where they can reach nothing but loopback.
# Usage: run.sh [SITE...] [-- FLAG...]    with the flags of `pwg audit`
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

names=()
while [ $# -gt 0 ] && [[ $1 != -* ]]; do
  names+=("$1")
  shift
done
[ "${1:-}" != -- ] || shift
audit=("$pwg" audit ${names[@]+"${names[@]}"} "$@")

case " $* " in
*" --graphs"* | *" --stored "*) exec "${audit[@]}" ;;
esac

if [ ${#names[@]} = 0 ]; then
  for goals in audit/*/goals.json; do names+=("$(basename "$(dirname "$goals")")"); done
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
