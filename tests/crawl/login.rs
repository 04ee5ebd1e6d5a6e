//! Signing in, staying signed in, and keeping the password secret.

use std::io::Write;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[cfg(target_os = "linux")]
use super::desktop::{display, keyring};
use super::harness::{
    Crawl, arguments, assert_refused, column, crawl, hits, link, page, places_holding, serve,
};
use super::running::Held;
use crate::support::{Reply, Sandbox, Server, wait_for};

const PASSWORD: &str = "c0rrect&horse";
const CONFIG: &[&str] = &["--login-config", "login-config.json"];

#[derive(Default)]
struct Sessions {
    /// Only the token with this number is good.
    current: usize,
    /// A path whose next request ends the session.
    expire_at: Option<&'static str>,
}

/// Three pages in a row behind a login, and an app that keeps its token in storage.
struct Office {
    server: Server,
    sessions: Arc<Mutex<Sessions>>,
}

impl Office {
    fn new() -> Self {
        let sessions = Arc::<Mutex<Sessions>>::default();
        let shared = sessions.clone();
        let server = serve("login", move |request| {
            let (mut sessions, path) = (shared.lock().unwrap(), request.path.as_str());
            sessions.current += usize::from(sessions.expire_at.take_if(|at| *at == path).is_some());
            let token = format!("ticket={}", sessions.current);
            let shown = request.header("Cookie").or(request.header("Authorization"));
            let form = Vec::from_iter(url::form_urlencoded::parse(request.body.as_bytes()));
            let good = [("user", "ada"), ("pass", PASSWORD)]
                .iter()
                .all(|&(name, value)| form.contains(&(name.into(), value.into())));
            Some(match (path, shown == Some(&token)) {
                ("/session", _) if good => Reply::redirect("/").header("Set-Cookie", &token),
                ("/api/token", _) if good => Reply::new(200, "text/plain", token),
                ("/api/ledger", true) => Reply::new(200, "text/plain", "Owed: nine guineas"),
                ("/api/token" | "/api/ledger", _) => Reply::new(401, "text/plain", ""),
                ("/", true) => page(
                    "Desk",
                    link("/files", "Files")
                        + &link("/logout", "Sign out")
                        + "<script>fetch('/seen', { method: 'POST' })</script>",
                ),
                ("/files", true) => page("Files", link("/safe", "Safe")),
                ("/safe", true) => page("Safe", "<p>Owed: nine guineas</p>"),
                ("/" | "/files" | "/safe" | "/session", _) => Reply::redirect("/one-step.html"),
                ("/robots.txt", _) => {
                    Reply::new(200, "text/plain", "User-agent: *\nDisallow: /safe")
                }
                _ => return None,
            })
        });
        Self { server, sessions }
    }

    /// A sandbox with the password, and a config for this login page.
    fn sandbox(&self, form: &str, mut entry: Value) -> Sandbox {
        let mut sandbox = Sandbox::new();
        (entry["url"], entry["username"]) = (json!(self.server.url(form)), json!("ada"));
        sandbox.write("login-config.json", json!({ self.server.host(): entry }).to_string());
        sandbox.set_env("PWG_PASSWORD", PASSWORD);
        sandbox
    }

    fn plain_sandbox(&self) -> Sandbox {
        self.sandbox("/one-step.html", json!({}))
    }

    /// Crawls, and asserts that it got all the way in and kept no password.
    #[track_caller]
    fn assert_enters(&self, sandbox: &Sandbox, path: &str, flags: &[&str]) {
        let output = sandbox.run(&arguments(&self.server.url(path), flags)).success();
        let crawl = Crawl::read(sandbox, &output.stdout);
        assert!(crawl.report["signed_in"] == true && crawl.holds("nine guineas"), "{output}");
        crawl.assert_complete();
        assert_no_login_form(&crawl);
        assert_eq!(places_holding(&crawl, "c0rrect"), [""; 0]);
        assert!(!output.stderr.contains("c0rrect"));
        assert_eq!(hits(&self.server, "/logout"), 0);
    }
}

#[track_caller]
fn assert_no_login_form(crawl: &Crawl<'_>) {
    let titles = column(&crawl.graph["states"], "title");
    assert!(!titles.contains(&"Sign in".to_owned()), "{:?}", crawl.paths());
}

#[test]
fn a_config_signs_in_with_detected_or_named_fields_and_in_two_steps() {
    let named = json!({"userField": "#who", "passField": "#word", "submit": "#go"});
    for (form, entry) in
        [("/one-step.html", json!({})), ("/two-step.html", json!({})), ("/odd.html", named)]
    {
        let office = Office::new();
        office.assert_enters(&office.sandbox(form, entry), "/", CONFIG);
        assert_eq!(office.server.writes(), ["POST /session"], "at {form}");
    }
}

#[test]
fn a_wrong_or_missing_password_is_an_error_and_stores_nothing() {
    let office = Office::new();
    let mut sandbox = office.plain_sandbox();
    for (password, cause) in [("wr0ng-horse", "failed"), ("", "PWG_PASSWORD")] {
        sandbox.set_env("PWG_PASSWORD", password);
        let output = sandbox.run(&[&["crawl", &office.server.url("/")], CONFIG].concat());
        assert_refused(&output, &[cause]);
        assert!(!output.to_string().contains("wr0ng"), "{output}");
        assert_ne!(sandbox.run(&["query", "graph_summary"]).code, 0);
    }
    assert_eq!(office.server.writes(), ["POST /session"], "a wrong password is tried once");
}

#[test]
fn a_tool_caller_and_a_program_can_also_choose_to_crawl_as_a_visitor() {
    let office = Office::new();
    let (sandbox, start) = (office.plain_sandbox(), office.server.url("/"));
    office.assert_enters(&sandbox, "/", CONFIG);
    let as_visitor = ["--no-session=true", "--reuse-login=true", "--wait-seconds=100"];
    let call = [&["call", "crawl", "--start", &start][..], &as_visitor].concat();
    assert_eq!(sandbox.run(&call).json()["meta"]["signed_in"], false);

    office.assert_enters(&sandbox, "/", CONFIG);
    let (folder, crawl) =
        (pwg::DataFolder::at(sandbox.path("home")), pwg::Crawl::new(&start).unwrap());
    assert_eq!(folder.crawl(&crawl).unwrap_err().status(), "login_needed");
    assert!(!folder.crawl(&crawl.no_session()).unwrap().report().signed_in);
}

#[test]
fn a_crawl_that_leaves_out_the_login_keeps_the_signed_in_graph_unless_it_is_told_not_to() {
    let office = Office::new();
    let (sandbox, start) = (office.plain_sandbox(), office.server.url("/"));
    office.assert_enters(&sandbox, "/", CONFIG);
    sandbox.write(
        "other.json",
        json!({"other.test": {"url": office.server.url("/odd.html")}}).to_string(),
    );
    let asked = office.server.requests().len();
    for command in [&["crawl"][..], &["linkcrawl"], &["crawl", "--login-config", "other.json"]] {
        let output = sandbox.run(&[command, &[&start]].concat());
        assert_refused(&output, &["last crawled signed in", "--login-config", "--no-session"]);
    }
    assert_eq!(office.server.requests().len(), asked);
    sandbox.run(&["find", "nine guineas"]).success();
    sandbox.run(&["perform", "--match", "Safe"]).success();

    for flags in [&["--no-session"][..], &[]] {
        assert_eq!(crawl(&sandbox, &start, flags).report["signed_in"], false);
    }
}

#[test]
fn a_config_that_is_missing_or_empty_is_answered_with_an_example() {
    let (sandbox, office) = (Sandbox::new(), Office::new());
    let start = office.server.url("/");
    let start = start.as_str();
    sandbox.write("empty.json", "{}");
    let example = r#"{"example.com": {"url": "#;
    for args in [&["login", start][..], &["crawl", start, "--login-config", "none.json"]] {
        assert_refused(&sandbox.run(args), &["no such file", example, "--by-hand"]);
    }
    for site in [&[][..], &[start]] {
        let output = sandbox.run(&[&["login", "--config", "empty.json"], site].concat());
        assert_refused(&output, &["no entry", example]);
    }
}

#[test]
fn a_saved_login_restores_a_token_from_storage_until_it_expires() {
    for path in ["/app.html?localStorage", "/app.html?sessionStorage"] {
        let office = Office::new();
        let mut sandbox = office.sandbox(path, json!({}));
        sandbox.run(&["login"]).success();
        sandbox.set_env("PWG_PASSWORD", "");
        office.assert_enters(&sandbox, path, &[]);
        office.sessions.lock().unwrap().current += 1;
        assert_refused(
            &sandbox.run(&["crawl", &office.server.url(path)]),
            &["expired", "pwg login"],
        );
    }
}

#[test]
fn a_login_that_expires_mid_crawl_is_renewed_from_the_config() {
    let office = Office::new();
    office.sessions.lock().unwrap().expire_at = Some("/safe");
    office.assert_enters(&office.plain_sandbox(), "/", CONFIG);
    assert_eq!(office.server.writes(), ["POST /session"; 2]);
}

#[test]
fn a_saved_login_that_expires_mid_crawl_is_renewed_by_the_relogin_command() {
    let office = Office::new();
    let sandbox = office.plain_sandbox();
    sandbox.run(&["login"]).success();
    office.sessions.lock().unwrap().expire_at = Some("/safe");
    office.assert_enters(&sandbox, "/", &["--relogin-cmd", "pwg login"]);
    assert_eq!(office.server.writes(), ["POST /session"; 2]);
}

#[test]
fn a_saved_login_that_expires_mid_crawl_stops_it_and_says_why() {
    let office = Office::new();
    let sandbox = office.plain_sandbox();
    sandbox.run(&["login"]).success();
    office.sessions.lock().unwrap().expire_at = Some("/safe");
    let output = sandbox.run(&arguments(&office.server.url("/"), &[]));
    let cut = Crawl::read(&sandbox, &output.stdout);
    assert!(output.code != 0 && cut.report["complete"] == false, "{output}");
    assert_eq!(cut.report["stopped"], "signed-out");
    assert_no_login_form(&cut);

    sandbox.run(&["login"]).success();
    office.assert_enters(&sandbox, "/", &["--resume"]);
    let visitor = crawl(&sandbox, &office.server.url("/"), &["--no-session"]);
    assert!(visitor.report["signed_in"] == false && !visitor.holds("nine guineas"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_login_by_hand_is_saved_for_a_crawl_which_may_be_headed() {
    let office = Office::new();
    let mut sandbox = office.plain_sandbox();
    let _display = display(&mut sandbox);
    let mut command = sandbox.command(&["login", "--by-hand", &office.server.url("/by-hand.html")]);
    let mut login = Held::start(command.stdin(Stdio::piped()));
    wait_for("the page behind the login", || {
        assert!(login.0.0.try_wait().unwrap().is_none(), "it ended early: {:?}", login.finish());
        (hits(&office.server, "/seen") > 0).then_some(())
    });
    writeln!(login.0.0.stdin.as_mut().unwrap()).unwrap();
    let (code, stdout, stderr) = login.finish();
    assert_eq!(code, Some(0), "{stdout}{stderr}");

    let writes = office.server.writes();
    office.assert_enters(&sandbox, "/", &["--headed"]);
    assert_eq!(office.server.writes(), writes);
    let last = office.server.requests().into_iter().rfind(|request| request.path == "/safe");
    assert!(!last.unwrap().header("User-Agent").unwrap().contains("Headless"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_password_comes_from_the_environment_before_the_keyring() {
    let office = Office::new();
    let mut sandbox = office.sandbox("/one-step.html", json!({"keyringService": "office"}));
    let _keyring = keyring(&mut sandbox, "office", "ada", PASSWORD);
    sandbox.set_env("PWG_PASSWORD", "wr0ng-horse");
    assert_refused(&sandbox.run(&["login"]), &["still asks for a password"]);
    sandbox.set_env("PWG_PASSWORD", "");
    office.assert_enters(&sandbox, "/", CONFIG);
}
