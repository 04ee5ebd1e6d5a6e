#!/usr/bin/env bash
# Runs a Selenium Grid on loopback: a hub, and two nodes with one browser each. It prints the hub's
# URL and the nodes' process groups on one line, and ends when its input closes or on Ctrl-C.
# Usage: grid.sh [chrome|firefox]    after `scripts/setup.sh backends`
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/env.sh

browser=${1:-chrome}
case $browser in
chrome) driver=$(command -v chromedriver || true) ;;
firefox) driver=${PWG_GECKODRIVER:-$(command -v geckodriver || true)} ;;
*) echo "The Grid runs chrome or firefox, not $browser." >&2 && exit 2 ;;
esac
if [ -z "$driver" ] || [ ! -f "$cache/grid/pom.xml" ]; then
  echo "The Grid is not installed. Run: scripts/setup.sh backends" >&2
  exit 1
fi

folder=$(mktemp -d)
groups=()
stop() {
  for group in "${groups[@]}"; do kill -s KILL -- "-$group" 2>/dev/null || true; done
  rm -rf "$folder"
}
trap stop EXIT

read -r hub publish subscribe first second < <(python3 -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(5)]
print(*(each.getsockname()[1] for each in held))')
url=http://127.0.0.1:$hub

# Usage: start ROLE PORT FLAG...
start() {
  set -m # A process group each, so that a node can be killed together with its browser.
  SE_OFFLINE=true SE_AVOID_STATS=true TMPDIR=$folder \
    java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true \
    -cp "$cache/grid/*" org.openqa.selenium.grid.Main "$1" \
    --host 127.0.0.1 --bind-host true --port "$2" --tracing false \
    --publish-events "tcp://127.0.0.1:$publish" --subscribe-events "tcp://127.0.0.1:$subscribe" \
    "${@:3}" </dev/null >"$folder/$2.log" 2>&1 &
  set +m
  groups+=($!)
  disown
}

start hub "$hub"
for port in "$first" "$second"; do
  start node "$port" --grid-url "$url" --register-cycle 1 --max-sessions 1 \
    --selenium-manager false --detect-drivers false --driver-configuration \
    "display-name=$browser" max-sessions=1 "webdriver-executable=$driver" \
    "stereotype={\"browserName\":\"$browser\"}"
done

until [ "$(curl --silent --noproxy '*' "$url/status" | grep -c '"availability": "UP"')" = 2 ]; do
  if ((SECONDS > 120)) || ! kill -0 "${groups[@]}" 2>/dev/null; then
    tail -n 20 "$folder"/*.log >&2
    exit 1
  fi
  sleep 0.3
done
echo "$url ${groups[*]:1}"
cat >/dev/null
