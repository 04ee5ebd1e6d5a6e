#!/usr/bin/env bash
# Installs one of the audit sites if need be, then serves it on loopback until it is stopped.
# Usage: site.sh install NAME | site.sh serve NAME PORT | site.sh folder NAME
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

verb=${1:?install, serve or folder}
name=${2:?the name of a folder in audit/}
if [[ $name == */* || ! -f audit/$name/goals.json ]]; then
  echo "There is no audit site called $name. The sites are the folders in audit/." >&2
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

# Installs again only when the site's script or its pinned packages have changed.
install_site() {
  local recipe
  recipe=$(find "audit/$name" -name site.sh -o -name requirements.txt | sort | xargs cat | cksum)
  [ "$(cat "$folder/.installed" 2>/dev/null)" = "$recipe" ] && return
  "audit/$name/site.sh" install "$folder" >&2
  echo "$recipe" >"$folder/.installed"
}

case $verb in
install) install_site ;;
serve)
  port=${3:?PORT}
  install_site
  exec "audit/$name/site.sh" serve "$folder" "$port"
  ;;
folder) echo "$folder" ;;
*)
  echo "unknown verb: $verb" >&2
  exit 2
  ;;
esac
