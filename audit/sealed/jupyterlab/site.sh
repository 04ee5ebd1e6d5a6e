#!/usr/bin/env bash
# JupyterLab with a coffee roastery's notebooks, notes and figures.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

# Modules are compiled when first imported, and kept.
unset PYTHONDONTWRITEBYTECODE

install_app() {
  PIP_NO_COMPILE=0 install_requirements # pip reads this variable backwards: 0 skips compiling.
  venv/bin/python -c 'from jupyter_server.auth import passwd; print(passwd("audit-pass-1", "sha256"))' >password
  mkdir -p venv/share/jupyter/lab/settings
  cat >venv/share/jupyter/lab/settings/overrides.json <<'JSON'
{"@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false}}
JSON
}

serve_app() {
  port=$1
  rm -rf run && mkdir -p run/home
  cp -R --no-preserve=mode "$here/seed" run/files
  # A kernel writes its version into the notebook, which autosave would then store.
  version=$(venv/bin/python -V)
  find run/files -name '*.ipynb' -exec sed -i "s/\"3.11\"/\"${version#Python }\"/" {} +
  find run/files -exec touch -d '2024-04-02 09:00 UTC' {} +
  export HOME=$PWD/run/home PATH=$PWD/venv/bin:$PATH
  unset "${!XDG_@}"
  # The default extension manager would ask PyPI for its list.
  # Opening a file makes a checkpoint, so those are kept apart from the files.
  exec jupyter-lab --allow-root --no-browser --ip 127.0.0.1 --port "$port" --ServerApp.port_retries=0 \
    --ServerApp.root_dir="$PWD/run/files" --ServerApp.log_level=WARN \
    --PasswordIdentityProvider.hashed_password="$(cat password)" \
    --FileCheckpoints.checkpoint_dir="$PWD/run/checkpoints" \
    --LabApp.extension_manager=readonly --LabApp.news_url='' \
    --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate \
    --MappingKernelManager.cull_idle_timeout=600
}

main "$@"
