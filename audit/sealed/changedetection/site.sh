#!/usr/bin/env bash
# changedetection.io with a bakery's watches. It has no fetch workers, so it never loads a watched page.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

export DISABLE_VERSION_CHECK=yes FETCH_WORKERS=0 LOGGER_LEVEL=WARNING

install_app() {
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r "$here/requirements.txt"
  # Save changes within a second, not a minute, so that a dump has them.
  sed -i 's/for i in range(120):/for i in range(2):/' venv/lib/python3*/site-packages/changedetectionio/store.py
  rm -rf seed && mkdir seed
  venv/bin/python "$here/seed.py"
}

serve_app() {
  port=$1
  rm -rf run && mkdir run && cp -a seed run/store
  exec venv/bin/changedetection.io -d "$PWD/run/store" -h 127.0.0.1 -p "$port"
}

# The store's JSON, less the time at which each watch was last viewed, and checksums of its other files.
dump_app() {
  sleep 2
  mkdir -p run/dump
  python3 -m json.tool --sort-keys run/store/url-watches.json | grep -v '"last_viewed":' >run/dump/url-watches.json
  find run/store -type f ! -name 'url-watches.json*' -exec cksum {} + | sort -k 3 >run/dump/files
}

main "$@"
