#!/usr/bin/env bash
# MLflow's tracking UI with two experiments and a registered model.
# Usage: site.sh install DIR | site.sh serve DIR PORT
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
verb=${1:?install or serve}
mkdir -p "${2:?DIR}" && cd "$2"

case $verb in
install)
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check -r "$here/requirements.txt"
  ;;
serve)
  port=${3:?PORT}
  rm -rf run && mkdir run
  store=file://$PWD/run/store
  MLFLOW_TRACKING_URI=$store venv/bin/python "$here/seed.py"
  # "mlflow server" would set these and start gunicorn as a child that outlives it.
  export _MLFLOW_SERVER_FILE_STORE=$store _MLFLOW_SERVER_REGISTRY_STORE=$store
  export _MLFLOW_SERVER_ARTIFACT_ROOT=$store
  exec venv/bin/gunicorn --bind "127.0.0.1:$port" --threads 4 mlflow.server:app
  ;;
*)
  echo "unknown verb: $verb" >&2
  exit 2
  ;;
esac
