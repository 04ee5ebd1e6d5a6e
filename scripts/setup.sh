#!/usr/bin/env bash
# Installs what is missing on Debian and Ubuntu. Elsewhere it says what to install.
# Usage: setup.sh PART...    with the parts compiler, browser, backends, desktop, utcp, clients, model,
# readers, neo4j, frameworks, servers, widgets, provider, audit, apps, train, torch and linters
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh
mkdir -p "$cache"

has() { command -v "$1" >/dev/null; }

give_up() {
  printf '%s\n' "$@" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif has sudo; then
    sudo "$@"
  else
    give_up "Run this as root, then try again: $*"
  fi
}

refresh_apt() {
  [ -n "${refreshed:-}" ] || as_root apt-get update -qq
  refreshed=yes
}

# Prints the version of a package that apt would install, if there is one.
apt_version() {
  LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p'
}

# Usage: install_packages DESCRIPTION PACKAGE...
install_packages() {
  local description=$1
  shift
  has apt-get || give_up "Install $description, then try again."
  echo "Installing $description: $*"
  refresh_apt
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Usage: install_from_conda PACKAGE VERSION [SPEC...]    It fails if there is no conda to do it.
install_from_conda() {
  local conda
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    echo "Installing a prebuilt $1 in $cache/$1"
    "$conda" create --quiet --yes --prefix "$cache/$1" --override-channels \
      --channel conda-forge "$1=$2" "${@:3}" && return
  done
  return 1
}

has_libclang() {
  [ -n "${LIBCLANG_PATH:-}" ] || compgen -G '/usr/lib/llvm-*/lib/libclang.so*' >/dev/null ||
    { ! has apt-get && has clang; }
}

setup_rust() {
  local oldest found
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  if ! has cargo && has apt-get; then
    refresh_apt
    if [ -n "$(apt_version rustup)" ]; then
      install_packages Rust rustup ca-certificates
      rustup default stable
    fi
  fi
  has cargo || give_up "Install Rust $oldest or later with rustup, then try again."
  found=$(cargo --version | cut -d ' ' -f 2)
  printf '%s\n' "$oldest" "$found" | sort -C -V ||
    give_up "Rust $found is too old. Install $oldest or later (rustup update), then try again."
}

setup_rocksdb() {
  has_prebuilt_rocksdb && return
  # With the bundled one already compiled, looking for another would only cost time.
  compgen -G "$CARGO_TARGET_DIR/debug/build/oxrocksdb-sys-*/out/librocksdb.a" >/dev/null && return
  install_from_conda rocksdb 11.8.1 && has_prebuilt_rocksdb && return
  if has apt-get; then
    refresh_apt
    if dpkg --compare-versions "$(apt_version librocksdb-dev)" ge "$oldest_rocksdb"; then
      install_packages "a prebuilt RocksDB" librocksdb-dev
      has_prebuilt_rocksdb && return
    fi
  fi
  echo "Found no prebuilt RocksDB $oldest_rocksdb or later, so the bundled one will be compiled."
  echo "That takes about 20 minutes on two cores, once. With micromamba on the PATH it is skipped."
}

setup_compiler() {
  has c++ || install_packages "a C and C++ compiler" build-essential
  has pkg-config || install_packages pkg-config pkg-config
  has_libclang || install_packages "clang and libclang" libclang-dev
  setup_rust
  setup_rocksdb
}

setup_node() {
  has npm || install_packages "Node.js and npm" nodejs npm
}

setup_node_packages() {
  setup_node
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent
}

setup_python() {
  python3 -c 'import ensurepip' 2>/dev/null || install_packages "Python 3" python3 python3-venv
}

has_browser() {
  [ -n "${PWG_BROWSER:-}" ] || has chromium-headless-shell || has chromium || has google-chrome ||
    [ -d "/Applications/Google Chrome.app" ] ||
    { has chromium-browser && chromium-browser --version >/dev/null 2>&1; }
}

setup_browser() {
  setup_python # It serves the sample app.
  has_browser && return
  has apt-get || give_up "Install Chromium or Chrome, or set PWG_BROWSER, then try again."
  refresh_apt
  if [ -n "$(apt_version chromium-headless-shell)" ]; then
    install_packages Chromium chromium chromium-sandbox chromium-headless-shell
  elif [ -n "$(apt_version chromium)" ]; then
    install_packages Chromium chromium
  elif [ -S /run/snapd.socket ]; then # Ubuntu has Chromium only as a snap.
    as_root snap install chromium
  else # Snaps do not run in containers, so take the build that Playwright publishes.
    setup_node
    PLAYWRIGHT_BROWSERS_PATH=$cache/browser \
      npx --yes playwright-core@1.64.1 install --with-deps --only-shell chromium
    ln -sf "$(find "$cache/browser" -type f -name '*headless?shell' | head -n 1)" \
      "$cache/browser/chromium"
  fi
}

# The tests of logins need a screen and a keyring of their own.
setup_desktop() {
  [ "$(uname)" = Linux ] || return 0
  has ps || install_packages ps procps
  has Xvfb || install_packages "a virtual screen" xvfb
  { has dbus-daemon && has gnome-keyring-daemon && has secret-tool; } ||
    install_packages "a keyring" dbus gnome-keyring libsecret-tools
}

# Firefox with its driver, and what scripts/grid.sh needs.
setup_backends() {
  has firefox || has firefox-esr || install_packages Firefox firefox-esr
  has geckodriver || [ -x "${PWG_GECKODRIVER:-}" ] || install_from_conda geckodriver 0.37.1 ||
    cargo install --quiet --locked --root "$cache/geckodriver" geckodriver@0.37.1
  has chromedriver || install_packages ChromeDriver chromium-driver
  has curl || install_packages curl curl
  has java || install_packages Java default-jre-headless
  cmp -s scripts/grid/pom.xml "$cache/grid/pom.xml" && return
  has mvn || install_packages Maven maven
  echo "Installing Selenium Grid in $cache/grid"
  rm -rf "$cache/grid"
  mvn --quiet --batch-mode --file scripts/grid/pom.xml dependency:copy-dependencies \
    -DoutputDirectory="$cache/grid"
  cp scripts/grid/pom.xml "$cache/grid/"
}

# Usage: install_python_part PART DESCRIPTION [FOLDER]
# It installs the packages of requirements.txt in FOLDER, else in tests/PART.
install_python_part() {
  local wanted=${3:-tests/$1}/requirements.txt installed=$cache/$1/requirements.txt
  cmp -s "$wanted" "$installed" && return
  setup_python
  echo "Installing $2 in $cache/$1"
  python3 -m venv "$cache/$1"
  "$cache/$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
  cp "$wanted" "$installed"
}

setup_utcp() {
  install_python_part utcp "the reference UTCP client"
}

# What the tests of MCP, the HTTP server and the web app use.
setup_clients() {
  install_python_part clients "the MCP, SPARQL and OpenAPI clients"
  setup_node_packages
}

setup_model() {
  local file url=${HF_ENDPOINT:-https://huggingface.co}/sentence-transformers/all-MiniLM-L6-v2
  for file in config.json tokenizer.json model.safetensors; do
    [ -f "$PWG_TEST_MODEL/$file" ] && continue
    has curl || install_packages curl curl ca-certificates
    echo "Fetching $file of the small sentence encoder into $PWG_TEST_MODEL"
    curl --fail --silent --show-error --location --retry 2 --create-dirs \
      --output "$PWG_TEST_MODEL/$file.part" "$url/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41/$file"
    mv "$PWG_TEST_MODEL/$file.part" "$PWG_TEST_MODEL/$file"
  done
}

setup_train() {
  install_python_part train "NumPy and SciPy" train
}

setup_torch() {
  [ -x "$cache/pytorch-cpu/bin/python" ] ||
    install_from_conda pytorch-cpu 2.13 python=3.12 transformers=5.17 peft=0.18 ||
    give_up "Install micromamba, then try again."
}

setup_readers() {
  has dot || install_packages Graphviz graphviz
  install_python_part readers "rdflib and networkx"
}

setup_neo4j() {
  local installed=$cache/neo4j/sources
  has java && cat scripts/neo4j/* | cmp -s - "$installed" && return
  { has javac && has mvn; } || install_packages "a JDK (17 or later) and Maven" default-jdk-headless maven
  echo "Installing Neo4j in $cache/neo4j"
  rm -rf "$cache/neo4j"
  mvn --quiet --batch-mode --file scripts/neo4j/pom.xml -DoutputDirectory="$cache/neo4j/lib" \
    -DincludeScope=runtime org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
  javac -proc:none -cp "$cache/neo4j/lib/*" -d "$cache/neo4j" scripts/neo4j/Launcher.java
  cat scripts/neo4j/* >"$installed"
}

# Development and production builds of the apps in fixtures/frameworks.
setup_frameworks() {
  local folder=$cache/frameworks
  cat fixtures/frameworks/* | cmp -s - "$folder/sources" && return
  setup_node
  echo "Building apps in React, Vue and five other frameworks in $folder"
  mkdir -p "$folder"
  cp fixtures/frameworks/* "$folder/"
  (cd "$folder" && npm install --silent --ignore-scripts --legacy-peer-deps --no-audit && node build.mjs)
  cat fixtures/frameworks/* >"$folder/sources"
}

# Production builds of the apps in fixtures/servers.
setup_servers() {
  local folder=$cache/servers sources
  sources=$(find fixtures/servers -type f -exec cksum {} + | sort)
  [ "$sources" != "$(cat "$folder/sources" 2>/dev/null)" ] || return 0
  setup_node
  echo "Building apps in Next.js, SvelteKit and Socket.IO in $folder"
  mkdir -p "$folder"
  rm -rf "$folder"/{next,sveltekit,socketio}
  cp -R fixtures/servers/. "$folder/"
  (cd "$folder" && npm install --silent --ignore-scripts --no-audit && npm run --silent build >/dev/null)
  echo "$sources" >"$folder/sources"
}

# The form widgets and drawing libraries that fixtures/widgets uses.
setup_widgets() {
  local folder=$cache/widgets
  has tesseract || install_packages Tesseract tesseract-ocr
  cat fixtures/widgets/{package.json,bundle.sh} | cmp -s - "$folder/sources" && return
  setup_node
  echo "Installing TinyMCE, Chart.js and other widgets in $folder"
  mkdir -p "$folder"
  cp fixtures/widgets/{package.json,bundle.sh} "$folder/"
  (cd "$folder" && npm install --silent --ignore-scripts --no-audit && bash bundle.sh)
  cat fixtures/widgets/{package.json,bundle.sh} >"$folder/sources"
}

# The OpenID provider and the app in fixtures/provider.
setup_provider() {
  local folder=$cache/provider
  cat fixtures/provider/* | cmp -s - "$folder/sources" && return
  setup_node
  echo "Installing an OpenID provider in $folder"
  mkdir -p "$folder"
  cp fixtures/provider/* "$folder/"
  (cd "$folder" && npm install --silent --ignore-scripts --no-audit)
  cat fixtures/provider/* >"$folder/sources"
}

setup_audit() {
  setup_python
  setup_node
  has sqlite3 || install_packages SQLite sqlite3
  has openssl || install_packages OpenSSL openssl
  has curl || install_packages curl curl ca-certificates
  has ip || ! has apt-get || install_packages iproute2 iproute2
}

# The real apps in which the tests use a site's own tools.
setup_apps() {
  local app
  setup_audit
  if ! has micromamba && has apt-get; then
    refresh_apt
    [ -z "$(apt_version micromamba)" ] || install_packages micromamba micromamba
  fi
  has micromamba || give_up "Install micromamba, which fetches Gitea and Mailpit, then try again."
  for app in django-admin gitea mailpit; do
    audit/site.sh install "$app"
  done
}

setup_linters() {
  has shellcheck || install_packages ShellCheck shellcheck
  if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
    has rustup || give_up "Install rustfmt and clippy, then try again."
    rustup component add rustfmt clippy
  fi
  install_python_part linters "ruff and mypy"
  setup_node_packages
}

for part in "${@:?name a part: compiler, browser, backends, desktop, utcp, clients, model, readers, neo4j, frameworks, servers, widgets, provider, audit, apps, train, torch or linters}"; do
  case $part in
  compiler | browser | backends | desktop | utcp | clients | model | readers | audit | apps | neo4j | frameworks | servers | widgets | provider | train | torch | linters) "setup_$part" ;;
  *) give_up "Unknown part: $part" ;;
  esac
done
