#!/usr/bin/env bash
# Runs a Neo4j on loopback for the user neo4j, until Ctrl-C or the end of its input.
# Its first line of output is the URI, once it is ready. Port 0 takes a free port.
# Usage: NEO4J_PASSWORD=... neo4j.sh FOLDER [PORT]
set -euo pipefail
scripts=$(dirname "$0")
# shellcheck source=scripts/env.sh
. "$scripts/env.sh"

folder=${1:?name a folder for the database}
password=${NEO4J_PASSWORD:-}
if [ "${#password}" -lt 8 ]; then
  echo "Set NEO4J_PASSWORD to a password of 8 characters or more." >&2
  exit 2
fi

"$scripts/setup.sh" neo4j >&2 </dev/null
exec java -Xmx2g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
  -cp "$cache/neo4j:$cache/neo4j/lib/*" Launcher "$folder" "${2:-7687}"
