# Analysis would write to the files' metadata some time after the start.
gcodeAnalysis:
  runAt: never
appearance:
  name: Fernhill Print Shop
plugins:
  # These contact other hosts or pop up notices.
  _disabled: [achievements, announcements, discovery, errortracking, file_check, health_check, pluginmanager, softwareupdate, tracking]
  virtual_printer:
    enabled: true
serial:
  autoconnect: true
  baudrate: 115200
  blacklistedPorts: ["/dev/*"] # Keeps the machine's real serial ports out of reach.
  port: VIRTUAL
server:
  firstRun: false
  onlineCheck:
    enabled: false
  pluginBlacklist:
    enabled: false
  seenWizards:
    backup: null
    classicwebcam: 1
    corewizard: 4
temperature:
  profiles:
    - {name: PLA, extruder: 205, bed: 60, chamber: null}
    - {name: PETG, extruder: 240, bed: 85, chamber: null}
    - {name: Flexible TPU, extruder: 225, bed: 45, chamber: null}
