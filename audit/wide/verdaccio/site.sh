#!/usr/bin/env bash
# Verdaccio as the private npm registry of a bicycle hire firm.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

install_app() {
  [ -x node_modules/.bin/verdaccio ] ||
    npm install --prefix . --silent --no-audit --no-fund --ignore-scripts --save-exact verdaccio@6.2.4
}

serve_app() {
  port=$1
  rm -rf run && mkdir run
  cp --no-preserve=mode "$here/config.yaml" run
  echo "admin:{SHA}$(printf audit-pass-1 | openssl sha1 -binary | base64)" >run/htpasswd
  node "$here/seed.mjs" run/storage
  NODE_ENV=production exec node node_modules/verdaccio/bin/verdaccio \
    --config run/config.yaml --listen "127.0.0.1:$port"
}

main "$@"
