#!/usr/bin/env bash
# A Prefect server that holds a coffee roastery's data pipelines. Nothing schedules or runs them.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

export PREFECT_SERVER_ANALYTICS_ENABLED=false PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT=false DO_NOT_TRACK=1

install_app() {
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r "$here/requirements.txt"
  # No setting stops the server from fetching its list of worker types, or the browser their logos.
  api=$(echo venv/lib/python3*/site-packages/prefect/server/api)
  sed -i 's|"https://.*/prefect-collection-registry/main/views"|""|' "$api/collections.py"
  sed -i 's|"logo_url": "[^"]*"|"logo_url": "data:,"|' "$api"/collections_data/views/*.json
  rm -rf seed && mkdir seed
  PREFECT_HOME=$PWD/seed PREFECT_SERVER_UI_ENABLED=false venv/bin/python "$here/seed.py"
  sqlite3 seed/prefect.db 'UPDATE block_type SET logo_url = NULL'
}

# Moves times on by $elapsed seconds, since the lists show only what is recent.
# Usage: move_times TABLE COLUMN...
move_times() {
  local column
  for column in "${@:2}"; do
    echo "UPDATE $1 SET $column = datetime($column, '+$elapsed seconds') || substr($column, 20);"
  done
}

serve_app() {
  port=$1
  rm -rf run && cp -a seed run
  elapsed=$(($(date +%s) - $(date -d '2025-06-02 12:00 UTC' +%s)))
  {
    move_times flow_run state_timestamp expected_start_time start_time end_time
    move_times task_run state_timestamp expected_start_time start_time end_time
    move_times flow_run_state timestamp
    move_times task_run_state timestamp
    move_times log timestamp
    elapsed=$(($(date +%s) - $(date -r seed/prefect.db +%s))) # Events date from the install.
    move_times events occurred
    move_times event_resources occurred
  } | sqlite3 -bail run/prefect.db
  export PREFECT_HOME=$PWD/run PREFECT_SERVER_UI_STATIC_DIRECTORY=$PWD/run/ui PREFECT_SERVER_UI_API_URL=/api
  export PREFECT_SERVER_API_AUTH_STRING=audit-pass-1 PREFECT_API_URL=http://127.0.0.1:$port/api
  exec venv/bin/prefect server start --no-services --host 127.0.0.1 --port "$port" </dev/null
}

main "$@"
