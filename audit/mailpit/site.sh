#!/usr/bin/env bash
# Mailpit holding the outgoing mail of an invented garden shop.
# Usage: site.sh install DIR | site.sh serve DIR PORT
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
verb=${1:?install or serve}
mkdir -p "${2:?DIR}" && cd "$2"

case $verb in
install)
  [ -x env/bin/mailpit ] || micromamba create --quiet -y -p "$PWD/env" -c conda-forge mailpit=1.30.1
  ;;
serve)
  port=${3:?PORT}
  rm -rf run && mkdir run
  mailpit=(env/bin/mailpit --database run/mail.db --smtp "unix:$PWD/run/smtp.sock:600"
    --disable-version-check --smtp-disable-rdns --block-remote-css-and-fonts --quiet)

  # Seed over Unix sockets, so that the port opens only once the data is there.
  "${mailpit[@]}" --listen "unix:$PWD/run/seed.sock:600" &
  seeder=$!
  trap 'kill $seeder' EXIT
  python3 "$here/seed.py" run/smtp.sock
  kill $seeder
  wait $seeder || true
  trap - EXIT
  rm -f run/*.sock
  exec "${mailpit[@]}" --listen "127.0.0.1:$port"
  ;;
*)
  echo "unknown verb: $verb" >&2
  exit 2
  ;;
esac
