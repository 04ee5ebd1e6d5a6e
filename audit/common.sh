# shellcheck shell=bash
# Sourced by each site's script, which defines install_app and serve_app and then calls main.
# Usage: NAME/site.sh install DIR | NAME/site.sh serve DIR PORT | NAME/site.sh dump DIR
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

install_requirements() {
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check -r "$here/requirements.txt"
}

# A site whose data is in a database server defines this again, to write that data into files.
dump_app() { :; }

# The functions run in DIR, and serve_app gets the port.
main() {
  mkdir -p "${2:?DIR}" && cd "$2"
  case $1 in
  install) install_app ;;
  serve) serve_app "${3:?PORT}" ;;
  dump) dump_app ;;
  *)
    echo "unknown verb: $1" >&2
    exit 2
    ;;
  esac
}
