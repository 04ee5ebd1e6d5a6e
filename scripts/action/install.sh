#!/usr/bin/env bash
# The GitHub Action's first step: checks a release archive, unpacks it and puts pwg on the PATH.
set -euo pipefail
folder=$(mktemp -d "$RUNNER_TEMP/pwg.XXXXXX")

if [ -z "$ARCHIVE" ]; then
  case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  *)
    echo "::error::pwg has no release for $RUNNER_OS on $RUNNER_ARCH."
    exit 1
    ;;
  esac
  [[ -n $VERSION || ! $ACTION_REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]] || VERSION=$ACTION_REF
  gh release download ${VERSION:+"$VERSION"} --pattern "pwg-*-$target.tar.gz*" --dir "$folder"
  ARCHIVE=$(echo "$folder"/*.tar.gz)
fi

(cd "$(dirname "$ARCHIVE")" && shasum -a 256 --check "$(basename "$ARCHIVE").sha256")
tar -xzf "$ARCHIVE" -C "$folder" --strip-components=1
"$folder/bin/pwg" --version
echo "$folder/bin" >>"$GITHUB_PATH"
