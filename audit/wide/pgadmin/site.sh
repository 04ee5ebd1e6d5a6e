#!/usr/bin/env bash
# pgAdmin in server mode, with one PostgreSQL server that holds a ferry company's bookings.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

# Modules are compiled when first imported, and kept.
unset PYTHONDONTWRITEBYTECODE

# PostgreSQL refuses to run as root.
owner=(env)
[ "$(id -u)" != 0 ] || owner=(setpriv --reuid nobody --regid nogroup --clear-groups)

# Empties run/ and writes the settings. pgAdmin asks for no password if a server has a service entry.
configure() {
  rm -rf run && mkdir -p run/{db,pgadmin}
  export CONFIG_DISTRO_FILE_PATH=$PWD/run/config_distro.py PGSERVICEFILE=$PWD/run/services
  printf '[ferries]\nhost=%s\nport=5432\n' "$PWD/run/db" >"$PGSERVICEFILE"
  cat >"$CONFIG_DISTRO_FILE_PATH" <<PYTHON
SERVER_MODE = True
DATA_DIR = "$PWD/run/pgadmin"
LOG_FILE = DATA_DIR + "/pgadmin4.log"
UPGRADE_CHECK_ENABLED = False
SHOW_GRAVATAR_IMAGE = False
CHECK_SUPPORTED_BROWSER = False
ALLOW_SPECIAL_EMAIL_DOMAINS = ["test"]
GLOBALLY_DELIVERABLE = False
COMPRESS_MIMETYPES = []
DEFAULT_BINARY_PATHS = {"pg": "$PWD/env/bin"}
PYTHON
}

install_app() {
  [ -x env/bin/postgres ] || micromamba create --quiet -y -p "$PWD/env" -c conda-forge postgresql=16.14
  PIP_NO_COMPILE=0 install_requirements # pip reads this variable backwards: 0 skips compiling.
  configure
  cat >run/servers.json <<'JSON'
{"Servers": {"1": {"Name": "Harbour office", "Group": "Servers", "Service": "ferries", "Port": 5432,
  "MaintenanceDB": "postgres", "Username": "postgres", "Comment": "Bookings and timetables"}}}
JSON
  PGADMIN_SETUP_EMAIL=admin@example.test PGADMIN_SETUP_PASSWORD=audit-pass-1 venv/bin/pgadmin4-cli setup-db
  venv/bin/pgadmin4-cli load-servers "$PWD/run/servers.json" --user admin@example.test
  cp run/pgadmin/pgadmin4.db seeded.db
  sqlite3 seeded.db 'UPDATE user SET locked = 0' # Signing in would change it from 'false' to 0.
}

client() { "env/bin/$1" -h "$PWD/run/db" -p 5432 -U postgres "${@:2}"; }
sql() { client psql -XqAt -v ON_ERROR_STOP=1 "$@"; }

serve_app() {
  port=$1
  configure
  cp seeded.db run/pgadmin/pgadmin4.db
  [ "$(id -u)" != 0 ] || chown nobody run/db
  "${owner[@]}" env/bin/initdb -D run/db -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
  "${owner[@]}" env/bin/postgres -D run/db -k "$PWD/run/db" -p 5432 -h '' -F -N 300 >run/postgres.log 2>&1 &
  database=$!
  trap 'kill $database' EXIT
  until sql -c '' 2>/dev/null; do kill -0 $database && sleep 0.2 || exit 1; done
  sql -f "$here/seed.sql"
  # One worker, since pgAdmin keeps its connections in memory.
  exec venv/bin/gunicorn --preload --workers 1 --threads 16 --graceful-timeout 1 --bind "127.0.0.1:$port" \
    --chdir venv/lib/python3*/site-packages/pgadmin4 pgAdmin4:app
}

dump_app() {
  rm -rf run/dump && mkdir run/dump
  client pg_dumpall --schema-only --restrict-key audit >run/dump/schema.sql
  tables=$(sql -d ferries -c "SELECT relid::regclass FROM pg_stat_user_tables")
  for table in $tables; do sql -d ferries -c "TABLE $table ORDER BY 1" >"run/dump/$table"; done
  sql -d ferries -c 'SELECT sequencename, last_value FROM pg_sequences ORDER BY 1' >run/dump/sequences
}

main "$@"
