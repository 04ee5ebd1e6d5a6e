#!/usr/bin/env bash
# Calibre-Web holding a small publisher's e-books. Installing needs root.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

install_app() {
  dpkg -s libmagic1 sqlite3 >/dev/null 2>&1 ||
    apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends libmagic1 sqlite3
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r "$here/requirements.txt"
  # The updater and the metadata providers exist to contact other hosts.
  sed -i 's/^UPDATER_AVAILABLE = True/UPDATER_AVAILABLE = False/' venv/lib/python3*/site-packages/calibreweb/cps/constants.py
  find venv/lib/python3*/site-packages/calibreweb/cps/metadata_provider -name '*.py' ! -name __init__.py -delete
  [ -d blank ] && exit
  # A dry run creates app.db and exits.
  rm -rf run && mkdir run
  CALIBRE_DBPATH=$PWD/run HOME=$PWD/run venv/bin/cps -d >/dev/null
  rm run/*.log && mv run blank
}

serve_app() {
  port=$1
  rm -rf run && cp -R blank run && mkdir run/library
  export CALIBRE_DBPATH=$PWD/run CACHE_DIR=$PWD/run/cache HOME=$PWD/run
  sqlite3 run/library/metadata.db 'PRAGMA synchronous = OFF' ".read '$here/library.sql'"
  python3 "$here/make_books.py" run/library
  hash=$(venv/bin/python -c 'from werkzeug.security import generate_password_hash as h; print(h("audit-pass-1", "pbkdf2:sha256:1000"))')
  sqlite3 run/app.db ".read '$here/app.sql'" "UPDATE user SET password = '$hash' WHERE name = 'admin'" \
    "UPDATE settings SET config_port = $port, config_calibre_dir = '$PWD/run/library'"
  exec venv/bin/cps -i 127.0.0.1
}

main "$@"
