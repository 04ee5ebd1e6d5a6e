#!/usr/bin/env bash
# OctoPrint for a small print shop, connected to its bundled virtual printer.
# shellcheck source=audit/common.sh
. "$(dirname "$0")/../../common.sh"

# Writes a hollow square tower. Usage: tower PATH SIDE LAYERS DATE
tower() {
  local file=seed/uploads/$1 far=$((50 + $2)) layer fed
  mkdir -p "$(dirname "$file")"
  {
    printf 'G21\nG90\nM82\nM140 S60\nM104 S205\nG28\nG92 E0\n'
    for ((layer = 1; layer <= $3; layer++)); do
      fed=$((layer * 8))
      printf 'G1 X50 Y50 Z%d.%d F1200\n' $((layer / 5)) $((layer % 5 * 2))
      printf 'G1 X%d Y%d E%d\n' $far 50 $((fed - 6)) $far $far $((fed - 4)) 50 $far $((fed - 2)) 50 50 $fed
    done
    printf 'M104 S0\nM140 S0\nM84\n'
  } >"$file"
  touch -d "$4 10:00 UTC" "$file"
}

# Usage: profile ID NAME MODEL SIZE
profile() {
  cat >"seed/printerProfiles/$1.profile" <<EOF
{id: $1, name: $2, model: $3, color: default, heatedBed: true, heatedChamber: false,
 volume: {width: $4, depth: $4, height: $4, formFactor: rectangular, origin: lowerleft, custom_box: false},
 extruder: {count: 1, offsets: [[0, 0]], nozzleDiameter: 0.4, sharedNozzle: false, defaultExtrusionLength: 5},
 axes: {x: {speed: 6000, inverted: false}, y: {speed: 6000, inverted: false},
        z: {speed: 200, inverted: false}, e: {speed: 300, inverted: false}}}
EOF
}

octoprint() { venv/bin/octoprint --basedir "$PWD/seed" "$@"; }

install_app() {
  [ -d venv ] || python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check --no-compile --no-deps -r "$here/requirements.txt"
  rm -rf seed && mkdir -p seed/printerProfiles
  cp --no-preserve=mode "$here/config.yaml" seed
  profile _default 'Workshop Kestrel' 'Kestrel MK2' 250
  profile heron 'Showroom Heron' 'Heron XL 400' 400
  tower calibration_cube.gcode 20 100 2025-03-03
  tower cable_clip.gcode 12 30 2025-03-10
  tower herb_planter.gcode 90 300 2025-03-17
  tower orders/bakery_cookie_cutter.gcode 60 75 2025-04-01
  tower orders/marina_key_fob.gcode 30 20 2025-04-08
  touch -d '2025-04-08 10:00 UTC' seed/uploads/orders
  octoprint user add --admin --password audit-pass-1 admin
  octoprint user add --group users --password audit-pass-2 priya
  octoprint user add --group users --password audit-pass-3 tomasz
}

serve_app() {
  port=$1
  rm -rf run && cp -a seed run
  # OctoPrint would answer with a "starting" page before it is ready, and has no setting against that.
  exec venv/bin/python -c 'import octoprint.server
octoprint.server.Server._start_intermediary_server = lambda self: None
octoprint.main()' --basedir "$PWD/run" serve --iknowwhatimdoing --host 127.0.0.1 --port "$port"
}

main "$@"
