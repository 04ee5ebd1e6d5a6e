#!/usr/bin/env bash
# Rebuilds the third-party JavaScript that is compiled into pwg, from pinned npm versions.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --silent --no-audit --no-fund --prefix . esbuild@0.28.2 dom-accessibility-api@0.7.1 \
  cytoscape@3.35.1

page=$root/src/page/js/vendor
echo 'export { computeAccessibleName, getRole } from "dom-accessibility-api";' |
  npx esbuild --bundle --minify --format=iife --global-name=domAccessibility >"$page/dom-accessibility-api.js"
cp node_modules/dom-accessibility-api/LICENSE.md "$page/dom-accessibility-api.LICENSE.md"

viewer=$root/src/export/viewer/vendor
cp node_modules/cytoscape/dist/cytoscape.min.js "$viewer/cytoscape.js"
cp node_modules/cytoscape/LICENSE "$viewer/cytoscape.LICENSE"
