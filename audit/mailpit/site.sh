#!/usr/bin/env bash
# Mailpit holding the outgoing mail of an invented garden shop.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../common.sh"

install_app() {
  [ -x env/bin/mailpit ] || micromamba create --quiet -y -p "$PWD/env" -c conda-forge mailpit=1.30.1
}

serve_app() {
  port=$1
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
}

main "$@"
