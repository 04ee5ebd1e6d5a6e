# shellcheck shell=bash
# Sourced by the other scripts: where the build cache is, and what in it is ready for use.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/pwg-build
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$cache/target}
export pwg=${PWG_BINARY:-$CARGO_TARGET_DIR/debug/pwg}
export PWG_TEST_MODEL=$cache/all-MiniLM-L6-v2

rocksdb_pc=$cache/rocksdb/lib/pkgconfig
case :${PKG_CONFIG_PATH:-}: in
*:"$rocksdb_pc":*) ;; # Any change to the variable makes cargo build again.
*) export PKG_CONFIG_PATH=$rocksdb_pc${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH} ;;
esac

if [ -x "$cache/browser/chromium" ]; then
  export PWG_BROWSER=${PWG_BROWSER:-$cache/browser/chromium}
fi

if [ -x "$cache/geckodriver/bin/geckodriver" ]; then
  export PWG_GECKODRIVER=${PWG_GECKODRIVER:-$cache/geckodriver/bin/geckodriver}
fi

# A fresh rustup is not on the PATH until the next login.
command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

# That of the bundled one. An older RocksDB may not read the tables that it writes.
oldest_rocksdb=11.0

has_prebuilt_rocksdb() {
  pkg-config --atleast-version="$oldest_rocksdb" rocksdb 2>/dev/null
}
