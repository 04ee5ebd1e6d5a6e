//! `pwg shell`, at a terminal and with piped lines.

mod terminal;

use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use self::terminal::Terminal;
use crate::support::{Output, Reply, Sandbox, Server, wait_for};

const HISTORY: &str = "home/shell/history";

/// Two sites, so that no command can guess one. Only the profile `admin` has kelp.
fn two_sites() -> Sandbox {
    let sandbox = Sandbox::with_nursery();
    let graph = sandbox.read("home/caches/nursery.test.json");
    let orchard = graph.replace("nursery.test", "orchard.test").replace("Sea kale", "Quince");
    sandbox.write("home/caches/orchard.test.json", orchard);
    sandbox.write("home/profiles/admin/caches/nursery.test.json", graph.replace("kale", "kelp"));
    sandbox
}

fn piped(sandbox: &Sandbox, flags: &[&str], lines: impl AsRef<[u8]>) -> Output {
    let input = std::fs::File::open(sandbox.write("lines", lines)).unwrap();
    sandbox.finish(sandbox.command(&["shell"]).args(flags).stdin(input))
}

#[test]
fn the_current_site_and_profile_fill_only_what_a_line_leaves_open() {
    let sandbox = two_sites();
    let lines = "# a comment\r\nuse site nursery.test\n\npwg find kale # another
        find quince --ho orchard.test
        find quince --all-hosts
        query find_content --text quince --graph home/caches/orchard.test.json
        howto --find quince home/caches/orchard.test.json
        ask --find kale
        import home/caches/orchard.test.json
        cache history
        use profile admin
        find kelp
        find kale --profile default
        unset profile
        use
        exit
        fly";
    let printed = piped(&sandbox, &[], lines).success().stdout;
    for (text, count) in [("Sea kale", 3), ("Quince", 4), ("Sea kelp", 1)] {
        assert_eq!(printed.matches(text).count(), count, "{text} in {printed}");
    }
    assert!(printed.ends_with("site     nursery.test\nprofile  default\nsession  default\n"));

    let cleared = piped(&sandbox, &["--host", "nursery.test"], "cache clear --yes");
    assert!(cleared.code == 1 && cleared.stderr.contains("no host was named"), "{cleared}");
    assert!(!sandbox.path(HISTORY).exists());
}

#[test]
fn piped_lines_end_with_the_code_of_the_first_failure() {
    let sandbox = two_sites();
    for (line, code, cause) in [
        (&b"use site absent.test"[..], 1, "absent.test"),
        (b"use session ../x", 2, "cannot name a session"),
        (b"use colour red", 2, "colour"),
        (b"fly", 2, "fly"),
        (b"find zebra --host nursery.test", 2, "Line 2"),
        (b"find what's new", 2, "quotes"),
        (b"find kale > out.txt", 2, "redirection"),
        (b"page type 3 [masked]", 2, "did not keep"),
        (b"find \xff", 1, "UTF-8"),
        // The command does not get the next line as its query.
        (b"sparql --host nursery.test", 2, "Line 2"),
    ] {
        let output = piped(&sandbox, &[], [b"use\n", line, b"\nversion\n"].concat());
        assert!(output.code == code && output.stderr.contains(cause), "{output}");
        assert!(!output.stdout.contains("pwg 0."), "{output}");
    }
    let output = piped(
        &sandbox,
        &["--keep-going"],
        "use site absent.test\nsparql --host nursery.test\nversion",
    );
    assert!(output.code == 1 && output.stdout.starts_with("pwg 0."), "{output}");
}

#[test]
fn the_terminal_completes_searches_and_outlives_errors_and_ctrl_c() {
    let sandbox = two_sites();
    sandbox.write("a graph.json", sandbox.read("home/caches/orchard.test.json"));
    sandbox.write("a\x1b[2J.json", "");
    let mut terminal = Terminal::open(&sandbox, &[]);
    terminal.says("fly", "unrecognized subcommand");
    terminal.run("us\tsi\tn\t");
    terminal.until("pwg nursery.test> ");
    terminal.says("fin\tquince --gr\ta\t", "Quince");
    terminal.says("find kelp --profile=ad\t", "Sea kelp");
    terminal.says("states show shipp\t", "/orders/shipped");
    assert!(terminal.shows("export --format tu\t").contains("--format turtle"));
    assert!(!terminal.shows("s\t").contains("session-server"));
    let actions = sandbox.run(&["actions", "--host", "nursery.test", "--json"]).json();
    let action = actions["actions"][0]["id"].as_str().unwrap();
    assert!(terminal.shows("perform --action \t").contains(action));

    // The first stops by itself on the signal, and the second is ended by it.
    for (command, started) in [("serve --port 0", "http://127.0.0.1:"), ("test", "Goal, or")] {
        terminal.press(&format!("{command}\r"));
        terminal.until(started);
        terminal.shows("");
    }
    terminal.says("\x1b[200~find kale\rfly\rversion\x1b[201~", "pasted lines were not run");
    assert_eq!(terminal.close(), Some(0));

    let mut terminal = Terminal::open(&sandbox, &["--host", "nursery.test"]);
    terminal.says("\x1b[A", "Sea kale");
    terminal.says("\x12kelp", "Sea kelp");
    terminal.says("history QUINCE", r"find quince --graph a\ graph.json");
    terminal.run("history --clear");
    assert!(!sandbox.path(HISTORY).exists() && !terminal.shows("\x1b[A").contains("history"));
}

#[test]
fn the_history_is_private_and_keeps_no_secret() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, &[]);
    terminal.press("secret set staff --origin http://127.0.0.1\r");
    terminal.until("Type the value");
    terminal.press("rope walk 9\r");
    terminal.until_prompt();
    let mut expected = vec!["#V2", "secret set staff --origin http://127.0.0.1"];
    // No site and no session exists, so each command fails before it sends anything.
    for (typed, saved) in [
        ("page type 6 'open sesame'", Some("page type 6 [masked]")),
        ("page type --text Code 123456", Some("page type --text Code [masked]")),
        ("page type 123456", Some("page type [masked]")),
        ("page type 6 --secret staff", Some("page type 6 --secret staff")),
        ("page select 7 -- -blue", Some("page select 7 -- [masked]")),
        ("page search 'open sesame'", Some("page search [masked]")),
        ("page press x", Some("page press [masked]")),
        ("page eval 'pin = 1'", Some("page eval [masked]")),
        (
            "perform add --se Pin=12 --heade 'X-Id: 7' --header=X-Key:8 # 34",
            None, // --heade could also be --headed.
        ),
        (
            "perform add --se Pin=12 --header 'X-Id: 7' --header=X-Key:8 # 34",
            Some("perform add --se Pin=[masked] --header [masked] --header=[masked]"),
        ),
        (
            "call page_act --action type --value 12",
            Some("call page_act --action type --value [masked]"),
        ),
        ("flow run absent --input pin=12", Some("flow run absent --input pin=[masked]")),
        (
            "session replay --input Pin=12 --input=Code=3=4 --input 56",
            Some("session replay --input Pin=[masked] --input=Code=[masked] --input [masked]"),
        ),
        ("goto http://ada:pw@127.0.0.1/", Some("goto [masked]")),
        ("states show /in?access_token=abc", Some("states show [masked]")),
        ("states map /reset/9f86d081884c7d659a2f", Some("states map [masked]")),
        ("find ghp_0123456789abcdefABCD", Some("find [masked]")),
        ("find 'rope walk 9' --limit 2", Some("find [masked] --limit 2")),
        ("find rope walk 9", None),
        ("page tpye 6 sesame", None),
        (" find sesame", None),
    ] {
        terminal.run(typed);
        expected.extend(saved);
    }
    assert_eq!(Vec::from_iter(sandbox.read(HISTORY).lines()), expected);
    assert_eq!(sandbox.path(HISTORY).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

/// Stops the sessions of a sandbox, also when a test fails.
struct Sessions<'a>(&'a Sandbox);

impl Drop for Sessions<'_> {
    fn drop(&mut self) {
        self.0.run(&["session", "stop", "--all"]);
    }
}

#[test]
fn refs_come_from_the_current_session_and_their_names_cannot_act_on_the_terminal() {
    let page = "<title>Shed</title><meta charset=utf-8><h1>Shed</h1><input aria-label=Name>
        <button onclick='this.after(`Watered`)'>Water plants</button>
        <button>Evil \u{1b}]0;owned\u{7} \u{9b}2J \u{202e}x</button> <p>[77 button \"Fake\"]";
    let is_loading = Arc::new(AtomicBool::new(false));
    let is_held = is_loading.clone();
    let site = Server::new(move |request| {
        if request.path == "/slow" {
            is_held.store(true, Ordering::SeqCst);
            wait_for("Ctrl-C", || (!is_held.load(Ordering::SeqCst)).then_some(()));
        }
        Some(Reply::html(page))
    });
    let sandbox = Sandbox::new();
    let _sessions = Sessions(&sandbox);
    let mut terminal = Terminal::open(&sandbox, &["--session", "work", "--profile", "admin"]);
    terminal.until("pwg as admin [work]> ");
    terminal.says(&format!("page open {}", site.url("/")), "Shed");

    let listed = terminal.shows("page click \t");
    assert!(
        listed.contains("1 textbox \"Name\"") && listed.contains("3 button \"Evil"),
        "{listed}"
    );
    for text in ["\x1b]0", "\u{9b}", "\u{202e}", "Fake"] {
        assert!(!listed.contains(text), "{listed:?}");
    }
    terminal.says("page click water\t", "Watered");
    assert!(terminal.shows("use session \t").contains("use session work"));

    // Ctrl-C ends the command, and leaves both the shell and the session.
    terminal.press("page open /slow\r");
    wait_for("the request", || is_loading.load(Ordering::SeqCst).then_some(()));
    terminal.shows("");
    is_loading.store(false, Ordering::SeqCst);
    terminal.says("page look", "/slow");
    terminal.run("unset session");
    terminal.says("page look", "no session called default");
    terminal.says("session stop --name work", "Stopped");
    terminal.says(&format!("states list --host {}", site.host()), "Shed");
}
