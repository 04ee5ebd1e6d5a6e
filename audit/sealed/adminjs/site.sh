#!/usr/bin/env bash
# AdminJS over the PostgreSQL database of a veterinary practice.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

# PostgreSQL refuses to run as root.
owner=(env)
[ "$(id -u)" != 0 ] || owner=(setpriv --reuid nobody --regid nogroup --clear-groups)

sql() { env/bin/psql -XqAt -v ON_ERROR_STOP=1 -h "$PWD/run/db" -p 5432 -U admin -d postgres "$@"; }

install_app() {
  [ -x env/bin/postgres ] || micromamba create --quiet -y -p "$PWD/env" -c conda-forge postgresql=16.14
  cp --no-preserve=mode "$here/package.json" .
  # The date holds the editor's packages at versions that agree with each other.
  npm install --prefix . --silent --no-audit --no-fund --ignore-scripts --before 2025-08-01
}

serve_app() {
  port=$1
  rm -rf run && mkdir -p run/db
  [ "$(id -u)" != 0 ] || chown nobody run/db
  "${owner[@]}" env/bin/initdb -D run/db -U admin -A trust -E UTF8 --no-locale --no-sync >/dev/null
  "${owner[@]}" env/bin/postgres -D run/db -k "$PWD/run/db" -p 5432 -h '' -F >run/postgres.log 2>&1 &
  database=$!
  trap 'kill $database' EXIT
  until sql -c '' 2>/dev/null; do kill -0 $database && sleep 0.2 || exit 1; done
  sql -f "$here/seed.sql"
  cp --no-preserve=mode "$here/app.mjs" run
  cd run
  NODE_ENV=production TZ=UTC exec node app.mjs "$port"
}

dump_app() {
  mkdir -p run/dump
  tables=$(sql -c "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
  for table in $tables; do sql -c "TABLE $table ORDER BY id" >"run/dump/$table"; done
}

main "$@"
