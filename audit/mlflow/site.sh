#!/usr/bin/env bash
# MLflow's tracking UI with two experiments and a registered model.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../common.sh"

install_app() { install_requirements; }

serve_app() {
  port=$1
  rm -rf run && mkdir run
  store=file://$PWD/run/store
  MLFLOW_TRACKING_URI=$store venv/bin/python "$here/seed.py"
  # "mlflow server" would set these and start gunicorn as a child that outlives it.
  export _MLFLOW_SERVER_FILE_STORE=$store _MLFLOW_SERVER_REGISTRY_STORE=$store
  export _MLFLOW_SERVER_ARTIFACT_ROOT=$store
  exec venv/bin/gunicorn --bind "127.0.0.1:$port" --threads 4 mlflow.server:app
}

main "$@"
