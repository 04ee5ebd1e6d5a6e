//! Starting, ending and surviving.

use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Yard, boatworks};
use crate::support::{Process, Reply, Server, processes, wait_for};

fn process_of(yard: &Yard) -> i32 {
    yard.json("session status")["sessions"][0]["process"].as_i64().unwrap() as i32
}

/// The process group of the browser that a session has started.
fn browser_of(session: i32) -> i32 {
    let is_it =
        |one: &Process| one.parent == session && one.command.contains("--remote-debugging-pipe");
    processes().into_iter().find(is_it).unwrap().group
}

#[test]
fn a_session_is_private_and_ends_when_idle() {
    let yard = Yard::new().start("/", "--name kept");
    let mode = |path| yard.sandbox.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("home/live"), mode("home/live/kept.sock")), (0o700, 0o600));
    let brief = yard.json("session start --name brief --idle 1")["sessions"][0]["process"].clone();
    wait_for("the idle session to end", || {
        processes().iter().all(|one| one.id != brief).then_some(())
    });
    assert_eq!(yard.json("session status")["sessions"].as_array().unwrap().len(), 1);
    let browser = browser_of(process_of(&yard));
    yard.says("session stop --name kept", "Stopped kept");
    wait_for("the browser to end", || {
        processes().iter().all(|one| one.group != browser).then_some(())
    });
    yard.says("session status", "No session");
}

#[test]
fn a_killed_session_leaves_no_browser_and_frees_its_name() {
    let mut yard = Yard::new();
    // Too long for a socket's path.
    yard.sandbox.set_env("PWG_HOME", yard.sandbox.path(&"deep".repeat(30)));
    let yard = yard.start("/", "");
    let (session, browser) = (process_of(&yard), browser_of(process_of(&yard)));
    kill_process(Pid::from_raw(session).unwrap(), Signal::KILL).unwrap();
    wait_for("the browser to end", || {
        processes().iter().all(|one| one.group != browser).then_some(())
    });
    yard.fails("page look", "no_session");
    yard.start("/", "").says("page look", "# Yard");
}

#[test]
fn a_session_survives_its_browser_with_its_login() {
    let site = Server::new(|request| match request.path.as_str() {
        "/enter" => {
            Some(Reply::redirect("/bench.html").header("Set-Cookie", "pass=boatwright-1; HttpOnly"))
        }
        _ => request.header("Cookie").and_then(|_| boatworks(request)),
    });
    let yard = Yard::on(site).start("/enter", "");
    yard.ok("page click --text 'Count stock'");
    yard.ok("page look");
    let browser = browser_of(process_of(&yard));
    kill_process_group(Pid::from_raw(browser).unwrap(), Signal::KILL).unwrap();
    wait_for("the browser to end", || {
        processes().iter().all(|one| one.group != browser).then_some(())
    });
    let look = yard.ok("page look");
    assert!(look.contains("The browser crashed") && look.contains("# Bench"), "{look}");
    yard.says("page storage", "local  view  list");

    let browser = browser_of(process_of(&yard));
    let is_renderer =
        |one: &Process| one.group == browser && one.command.contains("--type=renderer");
    for renderer in processes().into_iter().filter(is_renderer) {
        renderer.kill();
    }
    let look = yard.ok("page look");
    assert!(look.contains("The tab crashed") && look.contains("# Bench"), "{look}");
}

#[test]
fn a_start_that_fails_says_why_and_leaves_nothing() {
    let yard = Yard::new();
    assert!(
        yard.fails("session start --browser no-such-browser", "browser_error")
            .contains("no-such-browser")
    );
    assert!(
        yard.fails(&format!("session start --attach {}", yard.site.host()), "browser_error")
            .contains("debugging port")
    );
    yard.says("session status", "No session");
}

#[test]
fn a_session_starts_from_the_login_that_was_saved() {
    let site = Server::new(|request| match request.path.as_str() {
        "/sign-in" => Some(Reply::redirect("/").header("Set-Cookie", "visit=boatwright-1")),
        "/sign-in.html" => boatworks(request),
        _ if request.header("Cookie").is_none() => Some(Reply::redirect("/sign-in.html")),
        _ => boatworks(request),
    });
    let mut yard = Yard::on(site);
    let entry = serde_json::json!({"url": yard.site.url("/sign-in.html"), "username": "ada"});
    yard.sandbox.write("login.json", serde_json::json!({yard.site.host(): entry}).to_string());
    yard.sandbox.set_env("PWG_PASSWORD", "caulking-iron-3");
    let yard = yard.start("/order.html", "--name configured --login-config login.json");
    yard.says("page look --session configured", "# New order");
    yard.ok("login --config login.json");
    let yard = yard.start("/order.html", "").start("/order.html", "--name visitor --no-session");
    yard.says("page look", "# New order");
    yard.says("page look --session visitor", "# Sign in");
    assert_eq!(yard.site.writes(), ["POST /sign-in"; 2]);
}

#[test]
fn a_new_session_s_console_is_empty() {
    let yard = Yard::new();
    yard.ok("session start");
    assert_eq!(yard.json("page console")["items"], serde_json::json!([]));
}

#[test]
fn attaching_by_tls_to_what_is_no_browser_says_why() {
    let yard = Yard::new();
    // It hangs up on each caller.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    for scheme in ["https", "wss"] {
        let error =
            yard.fails(&format!("session start --attach {scheme}://{address}"), "browser_error");
        assert!(error.contains("cannot attach") && !error.contains("panic"), "{error}");
    }
}
