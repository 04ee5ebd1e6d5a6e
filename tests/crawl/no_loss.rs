//! Signals, crashes, a full disk and bad input lose nothing and leave nothing behind.

use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::Value;

use super::harness::{Crawl, assert_refused, browsers, crawl, fixture, link, page};
use super::relay::Relay;
use super::running::House;
use crate::support::{Process, Sandbox, Server, processes, wait_for};

/// What queries see of the sandbox's one site.
fn stored(sandbox: &Sandbox) -> [Value; 2] {
    [&["query", "graph_summary"][..], &["query", "find_content", "--text", "Dust"]]
        .map(|args| sandbox.run(args).json())
}

#[test]
fn any_signal_leaves_no_browser_and_no_write_and_the_crawl_resumes() {
    let (house, reference) = (House::new(), Sandbox::new());
    let unbroken = crawl(&reference, &house.start(), &[]);
    let browsers = browsers();
    let signals = [Signal::INT, Signal::TERM].into_iter().zip(browsers.iter().cycle());
    for (signal, browser) in signals.chain(browsers.iter().map(|one| (Signal::KILL, one))) {
        let sandbox = Sandbox::new();
        let mut held = house.crawl_to_gate(&sandbox, &house.start(), &["--browser", browser]);
        let family = held.descendants();
        assert!(family.iter().any(|one| one.command.contains("--type=renderer")), "{family:?}");
        held.signal(signal);
        let (code, stdout, stderr) = held.finish();
        wait_for("the browser to end", || {
            let is_kin = |one: &Process| family.iter().any(|kin| kin.id == one.id);
            (!processes().iter().any(is_kin)).then_some(())
        });
        assert_eq!(house.server.writes(), [""; 0], "after {signal:?} in {browser}");
        if signal != Signal::KILL {
            assert_eq!(code, Some(130), "{stdout}{stderr}");
            let partial = Crawl::read(&sandbox, &stdout);
            assert!(partial.report["complete"] == false && partial.holds("Dust in the gallery"));
        }
        house.open_gate();
        let before = house.server.requests().len();
        let resumed = crawl(&sandbox, &house.start(), &["--browser", browser, "--resume"]);
        resumed.assert_complete();
        resumed.assert_same_graph(&unbroken);
        let again = house.server.requests().split_off(before);
        assert!(again.iter().all(|request| request.path != "/gallery"), "it began anew");
    }
}

#[test]
fn a_killed_renderer_or_browser_is_replaced() {
    let (house, reference) = (House::new(), Sandbox::new());
    let unbroken = crawl(&reference, &house.start(), &[]);
    let is_renderer: fn(&str) -> bool = |command| command.contains("--type=renderer");
    let is_browser: fn(&str) -> bool =
        |command| command.contains("--remote-debugging-pipe") && !command.contains("--type=");
    for is_victim in [is_renderer, is_browser] {
        let sandbox = Sandbox::new();
        let mut held = house.crawl_to_gate(&sandbox, &house.start(), &[]);
        let mut victims = held.descendants();
        victims.retain(|process| is_victim(&process.command));
        assert!(!victims.is_empty());
        victims.iter().for_each(Process::kill);
        house.open_gate();
        let (code, stdout, stderr) = held.finish();
        assert_eq!(code, Some(0), "{stdout}{stderr}");
        Crawl::read(&sandbox, &stdout).assert_same_graph(&unbroken);
    }
    assert_eq!(house.server.writes(), [""; 0]);
}

#[test]
fn a_first_crawl_can_be_queried_and_an_interrupted_one_displaces_nothing() {
    let (house, sandbox) = (House::new(), Sandbox::new());
    let mut first = house.crawl_to_gate(&sandbox, &house.start(), &["--nav-timeout", "300"]);
    wait_for("a snapshot", || (sandbox.run(&["find", "gallery"]).code == 0).then_some(()));
    assert_refused(&sandbox.run(&["crawl", &house.start()]), &["being crawled", "wait"]);
    house.open_gate();
    Crawl::read(&sandbox, &first.finish().1).assert_complete();

    let finished = stored(&sandbox);
    let mut second = house.crawl_to_gate(&sandbox, &house.start(), &["--checkpoint-every", "1"]);
    assert_eq!(stored(&sandbox), finished);
    second.signal(Signal::INT);
    assert_eq!(second.finish().0, Some(130));
    assert_eq!(stored(&sandbox), finished);
}

#[test]
fn the_graph_is_the_same_with_one_worker_and_with_four() {
    let (sandbox, server) = (Sandbox::new(), Server::folder(fixture("controls")));
    let flags = |workers| ["--workers", workers, "--exclude", "shadow|bare|hover|prompts"];
    let [one, four] = ["1", "4"].map(|workers| crawl(&sandbox, &server.url("/"), &flags(workers)));
    assert!(one.paths().len() > 8, "{:?}", one.paths());
    one.assert_same_graph(&four);
}

/// A limit on file size stands in for the disk, as mounting one takes privileges.
#[test]
fn a_full_disk_leaves_the_last_snapshot_readable() {
    let server = Server::new(|request| {
        let number: usize = request.path.strip_prefix("/part/")?.parse().ok()?;
        let lines =
            (0..number.min(1) * 600).map(|line| format!("<p>Line {line} of w{number}x{line}"));
        let next = link(number + 1, format!("Part {}", number + 1));
        Some(page(
            &format!("Part {number}"),
            format!("<p>Dust</p>{next}{}", String::from_iter(lines)),
        ))
    });
    let (sandbox, start) = (Sandbox::new(), server.url("/part/0"));
    crawl(&sandbox, &start, &["--max-states", "1"]);
    let before = stored(&sandbox);

    let unlimited = format!("#!/bin/sh\nulimit -S -f unlimited\nexec '{}' \"$@\"\n", browsers()[0]);
    let browser = sandbox.write("browser", unlimited);
    std::fs::set_permissions(browser, PermissionsExt::from_mode(0o755)).unwrap();
    let mut limited = sandbox.program("/bin/sh");
    limited.args(["-c", r#"trap '' XFSZ; ulimit -S -f 1000; exec pwg "$@""#, "sh"]);
    limited.args(["crawl", &start, "--quiet", "--browser", "./browser", "--max-states", "60"]);
    assert_refused(&sandbox.finish(&mut limited), &["free space"]);
    assert_eq!(stored(&sandbox), before);
    crawl(&sandbox, &start, &["--max-states", "1"]);
}

#[test]
fn bad_input_gives_one_message_and_leaves_the_stored_graph() {
    let (house, sandbox) = (House::new(), Sandbox::new());
    let relay = Relay::to(&house.server);
    let start = relay.url("/hall");
    let unbroken = crawl(&sandbox, &start, &[]);
    let before = stored(&sandbox);
    let refuses = |args: &[&str], parts: &[&str]| {
        assert_refused(&sandbox.run(&[&["crawl"], args].concat()), parts);
        assert_eq!(stored(&sandbox), before, "after {args:?}");
    };
    refuses(&["http://"], &["give a URL"]);
    refuses(&[&relay.url("/nowhere")], &["404", "check the URL"]);
    refuses(&[&start, "--browser", "./absent"], &["no browser", "--browser"]);
    refuses(&[&start, "--browser", "false"], &["did not start", "pwg doctor"]);
    refuses(&[&start, "--resume"], &["no interrupted crawl"]);
    let mut bare = sandbox.command(&["crawl", &start]);
    bare.env("PATH", "").env_remove("PWG_BROWSER");
    if cfg!(target_os = "linux") {
        assert_refused(&sandbox.finish(&mut bare), &["install"]); // macOS finds it off the PATH.
    }

    let mut held = house.crawl_to_gate(&sandbox, &start, &[]);
    relay.cut();
    let (code, stdout, stderr) = held.finish();
    let said = stdout + &stderr;
    assert!(code != Some(0) && said.contains("--resume"), "the site went down, and: {said}");
    assert_eq!(stored(&sandbox), before);
    relay.mend();
    house.open_gate();
    crawl(&sandbox, &start, &["--resume"]).assert_same_graph(&unbroken);
    relay.cut();
    let before = stored(&sandbox);
    assert_refused(&sandbox.run(&["crawl", &start]), &["cannot open", "site is up"]);
    assert_eq!(stored(&sandbox), before);
}
