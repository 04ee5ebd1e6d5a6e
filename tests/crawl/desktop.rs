//! A screen and a keyring that belong to one sandbox.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{Running, Sandbox, wait_for};

fn start(command: &mut Command, input: &str) -> Running {
    let spawned =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let program = command.get_program().display();
    let mut child =
        spawned.unwrap_or_else(|_| panic!("{program} is missing: run `scripts/setup.sh desktop`"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    Running(child)
}

/// Starts an X server for the sandbox's commands.
pub fn display(sandbox: &mut Sandbox) -> Running {
    let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"];
    let mut server = start(sandbox.program("Xvfb").args(arguments), "");
    sandbox.set_env("DISPLAY", format!(":{}", server.read_line().trim()));
    server
}

/// Starts a session bus and a Secret Service that holds one password.
pub fn keyring(sandbox: &mut Sandbox, service: &str, user: &str, password: &str) -> [Running; 2] {
    // It names no service folder, so the bus starts nothing by itself.
    let config = format!(
        r#"<busconfig><listen>unix:path={}</listen><policy context="default">
        <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"#,
        sandbox.path("bus").display()
    );
    sandbox.write("bus.conf", config);
    let arguments = ["--config-file=bus.conf", "--nofork", "--print-address"];
    let mut bus = start(sandbox.program("dbus-daemon").args(arguments), "");
    sandbox.set_env("DBUS_SESSION_BUS_ADDRESS", bus.read_line().trim());
    let arguments = ["--foreground", "--unlock", "--components=secrets"];
    let daemon = start(sandbox.program("gnome-keyring-daemon").args(arguments), "unlock");
    let arguments = ["store", "--label=test", "service", service, "username", user];
    wait_for("the keyring", || {
        let mut store = start(sandbox.program("secret-tool").args(arguments), password);
        store.0.wait().unwrap().success().then_some(())
    });
    [daemon, bus]
}
