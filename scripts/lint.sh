#!/usr/bin/env bash
# Checks the format and lints every language in the repository.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

cargo fmt --check
rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
scripts/cargo.sh clippy --all-targets -- --deny warnings
RUSTDOCFLAGS="--deny warnings" scripts/cargo.sh doc --quiet --no-deps --lib
npx --no-install eslint --max-warnings 0
npx --no-install tsc
npx --no-install tsc --project src/export/viewer # Its scripts have a scope of their own.
npx --no-install tsc --project src/web/app
npx --no-install tsc --project src/extension/app
npx --no-install tsc --project benches
find .ci/run audit fixtures scripts tests train \( -name '*.sh' -o -path .ci/run \) \
  -exec shellcheck --external-sources {} +

# Python files from before these checks are left as they are.
python_files() {
  git ls-files --cached --others --exclude-standard -- '*.py' "$@" |
    grep -vxFf scripts/unchecked_python.txt || true
}
for file in $(python_files); do "$cache/linters/bin/ruff" check --quiet --no-cache "$file"; done
for file in $(python_files ':!tests'); do
  "$cache/linters/bin/mypy" --strict --cache-dir "$cache/linters/cache" "$file"
done
