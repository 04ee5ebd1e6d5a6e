#!/usr/bin/env bash
# Installs one of the audit sites if need be, then serves it on loopback until it is stopped.
# Usage: site.sh install NAME | site.sh serve NAME PORT | site.sh dump NAME | site.sh folder NAME
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

verb=${1:?install, serve, dump or folder}
name=${2:?the name of a folder in audit/}
recipe=
for group in audit audit/wide audit/sealed; do
  [[ $name == */* || ! -f $group/$name/site.sh ]] || recipe=$group/$name
done
if [[ -z $recipe || $name == .* ]]; then
  echo "There is no audit site called $name. The sites are the folders under audit/." >&2
  exit 2
fi

# Under root, Gitea runs as nobody, who cannot enter root's home.
if [ "$(id -u)" = 0 ]; then default=/var/tmp/pwg-sites; else default=$cache/sites; fi
sites=${PWG_AUDIT_SITES:-$default}
mkdir -p "$sites"
if [ ! -O "$sites" ]; then
  echo "$sites belongs to another user. Set PWG_AUDIT_SITES to a folder of your own." >&2
  exit 1
fi
folder=$sites/$name

# Installs again only when the site's scripts, pinned packages or seed data have changed.
install_site() {
  local checksum
  checksum=$(find "$recipe" -type f ! -name goals.json ! -name '*.golden.json' ! -name '*.pyc' | sort | xargs cat | cksum)
  [ "$(cat "$folder/.installed" 2>/dev/null)" = "$checksum" ] && return
  "$recipe/site.sh" install "$folder" >&2
  echo "$checksum" >"$folder/.installed"
}

case $verb in
install) install_site ;;
serve)
  port=${3:?PORT}
  install_site
  exec "$recipe/site.sh" serve "$folder" "$port"
  ;;
dump) exec "$recipe/site.sh" dump "$folder" ;;
folder) echo "$folder" ;;
*)
  echo "unknown verb: $verb" >&2
  exit 2
  ;;
esac
