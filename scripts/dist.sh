#!/usr/bin/env bash
# Packs a release binary into out/dist, with its man pages, completions and licences, once it has
# crawled the sample app. It builds one, with RocksDB linked in, unless PWG_BINARY names one.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

if [ -z "${PWG_BINARY:-}" ]; then
  cargo build --release --locked
  pwg=$CARGO_TARGET_DIR/release/pwg
fi

target=$(rustc -vV | sed -n 's/^host: //p')
name=$("$pwg" --version | tr ' ' -)-$target
folder=out/dist/$name
rm -rf "$folder"
mkdir -p "$folder"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/pwg}}

cp "$pwg" "$folder/bin/pwg"
strip "$folder/bin/pwg"
PWG_BINARY=$PWD/$folder/bin/pwg scripts/demo.sh >/dev/null

"$pwg" man "$folder/share/man/man1"
"$pwg" completions bash >"$folder/share/bash-completion/completions/pwg"
"$pwg" completions zsh >"$folder/share/zsh/site-functions/_pwg"
"$pwg" completions fish >"$folder/share/fish/vendor_completions.d/pwg.fish"
cp README.md LICENSE "$folder/share/doc/pwg/"
python3 -B scripts/notices.py "$target" >"$folder/share/doc/pwg/THIRD-PARTY.txt"

# The extension, for each store. A home of its own keeps this user's browsers as they are.
scratch=$(mktemp -d)
HOME=$scratch XDG_CONFIG_HOME=$scratch PWG_HOME=$scratch "$pwg" extension install >/dev/null
for browser in chrome firefox; do
  files=$scratch/extension/$browser
  # The Chrome Web Store refuses a key, which is on a line of its own.
  sed -i.old '/^  "key":/d' "$files/manifest.json" && rm "$files/manifest.json.old"
  zip=out/dist/${name%-"$target"}-$browser.zip
  python3 -m zipfile -c "$zip" "$files"/*
  echo "Wrote $zip"
done
rm -r "$scratch"

cd out/dist
tar -czf "$name.tar.gz" "$name"
shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256"
rm -r "$name"
echo "Wrote out/dist/$name.tar.gz"
