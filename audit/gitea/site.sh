#!/usr/bin/env bash
# Gitea with one organization, one repository and a few issues.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../common.sh"

install_app() {
  [ -x env/bin/gitea ] || micromamba create --quiet -y -p "$PWD/env" -c conda-forge gitea=1.25.5
}

serve_app() {
  port=$1
  rm -rf run && mkdir -p run/custom/conf
  export PATH=$PWD/env/bin:$PATH GITEA_WORK_DIR=$PWD/run HOME=$PWD/run
  cp --no-preserve=mode "$here/app.ini" run/custom/conf/app.ini
  gitea=(gitea)
  if [ "$(id -u)" = 0 ]; then # Gitea refuses to run as root.
    chown -R nobody run
    gitea=(setpriv --reuid nobody --regid nogroup --clear-groups gitea)
  fi
  "${gitea[@]}" migrate >/dev/null
  "${gitea[@]}" admin user create --admin --username maintainer --password audit-pass-1 \
    --email maintainer@example.test --must-change-password=false >/dev/null
  "${gitea[@]}" admin user create --username tester --password audit-pass-2 --email tester@example.test >/dev/null

  # Seed over a Unix socket, so that the port opens only once the data is there.
  sed -i "s|^HTTP_ADDR.*|PROTOCOL = http+unix\nHTTP_ADDR = $PWD/run/seed.sock|" run/custom/conf/app.ini
  # Queues work at once, or the feed would hold other events, in another order, on each start.
  printf '[queue]\nTYPE = immediate\n' >>run/custom/conf/app.ini
  "${gitea[@]}" web >run/seed.log 2>&1 &
  seeder=$!
  trap 'kill $seeder' EXIT
  bash "$here/seed.sh" run/seed.sock
  kill $seeder
  wait $seeder || true
  trap - EXIT
  # Lists go by the second, and which rows share one is chance.
  for table in action issue user; do
    sqlite3 run/data/gitea.db "UPDATE $table SET created_unix = $(date +%s) - 100 + id"
  done
  sqlite3 run/data/gitea.db 'UPDATE issue SET updated_unix = created_unix; UPDATE user SET updated_unix = created_unix'
  sed -i "/^PROTOCOL/d; /^\[queue]/,\$d; s|^HTTP_ADDR.*|HTTP_ADDR = 127.0.0.1\nHTTP_PORT = $port\nROOT_URL = http://127.0.0.1:$port/|" \
    run/custom/conf/app.ini
  exec "${gitea[@]}" web
}

main "$@"
