#!/usr/bin/env bash
# Label Studio with three text projects of a bicycle shop.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

export COLLECT_ANALYTICS=false LATEST_VERSION_CHECK=false SENTRY_DSN='' FRONTEND_SENTRY_DSN=''
export DJANGO_SETTINGS_MODULE=core.settings.label_studio

# Usage: use_data FOLDER
use_data() {
  export LABEL_STUDIO_BASE_DATA_DIR=$PWD/$1 XDG_CONFIG_HOME=$PWD/$1/config XDG_CACHE_HOME=$PWD/$1/cache
  PYTHONPATH=$(echo "$PWD"/venv/lib/python3*/site-packages/label_studio)
  export PYTHONPATH
}

install_app() {
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r "$here/requirements.txt"
  # No setting stops the server from fetching its tips from another host.
  sed -i "s|url = 'https:.*/liveContent.json'|url = ''|" venv/lib/python3*/site-packages/label_studio/core/views.py
  if [ ! -d migrated ]; then
    rm -rf seed && mkdir seed
    use_data seed
    venv/bin/django-admin migrate --verbosity 0
    mv seed migrated
  fi
  rm -rf seed && cp -a migrated seed
  use_data seed
  venv/bin/python "$here/seed.py"
}

serve_app() {
  port=$1
  rm -rf run && cp -a seed run
  use_data run
  exec venv/bin/django-admin runserver --noreload --skip-checks "127.0.0.1:$port"
}

main "$@"
