//! A crawl says `signed_in` and `complete` only when they are true.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::harness::{assert_refused, crawl, link, page};
use crate::support::{Reply, Request, Sandbox, Server};

const CONFIG: &[&str] = &["--login-config", "login-config.json"];
const LOGIN: &str = "<form method=post action=/login><label>User <input name=u></label>
    <label>Password <input name=p type=password></label><button>Sign in</button></form>";

type Override = Box<dyn FnMut(&Request) -> Option<Reply> + Send>;

/// An app behind a login, whose answers a test can override at any time.
struct Studio {
    server: Server,
    sandbox: Sandbox,
    first: Arc<Mutex<Override>>,
}

impl Studio {
    fn new() -> Self {
        let first = Arc::new(Mutex::new(Box::new(|_: &Request| None) as Override));
        let shared = first.clone();
        let server = Server::new(move |request| {
            let answer = shared.lock().unwrap()(request);
            answer.or_else(|| app(request))
        });
        let mut sandbox = Sandbox::new();
        let config = json!({ server.host(): {"url": server.url("/login"), "username": "ada"} });
        sandbox.write("login-config.json", config.to_string());
        sandbox.set_env("PWG_PASSWORD", "slip-7741");
        Self { server, sandbox, first }
    }

    fn answer(&self, first: impl FnMut(&Request) -> Option<Reply> + Send + 'static) {
        *self.first.lock().unwrap() = Box::new(first);
    }

    /// Asserts that a crawl fails as a login does, and that the good graph still answers.
    #[track_caller]
    fn assert_login_fails(&self, path: &str, flags: &[&str], cause: &str) {
        let start = self.server.url(path);
        let output = self.sandbox.run(&[&["crawl", &start, "--json", "--quiet"], flags].concat());
        let failure = output.json();
        assert_eq!((output.code, &failure["status"]), (1, &json!("login_failed")), "{output}");
        assert!(failure["error"].as_str().unwrap().contains(cause), "{output}");
        self.sandbox.run(&["find", "Tenmoku"]).success();
    }
}

fn app(request: &Request) -> Option<Reply> {
    Some(match (request.path.as_str(), request.header("Cookie") == Some("sid=1")) {
        ("/login", _) if request.method == "POST" => {
            Reply::redirect("/").header("Set-Cookie", "sid=1")
        }
        ("/login", _) => page("Sign in", LOGIN.to_owned() + &link("/forgot", "Forgotten password")),
        ("/forgot", _) => {
            page("Forgotten password", "<form method=post><label>Email <input></label></form>")
        }
        ("/", true) => {
            page("Studio", link("/glazes", "Glazes") + &link("/account/2fa", "Security"))
        }
        ("/glazes", true) => page("Glazes", "<p>Tenmoku</p>"),
        ("/account/2fa", true) => {
            page("Two-factor setup", "<label>Code <input autocomplete=one-time-code></label>")
        }
        ("/" | "/glazes" | "/account/2fa", false) => Reply::redirect("/login"),
        _ => return None,
    })
}

#[test]
fn a_second_factor_after_the_password_is_a_failed_login() {
    let studio = Studio::new();
    let good = crawl(&studio.sandbox, &studio.server.url("/"), CONFIG);
    good.assert_complete();
    assert!(good.holds("Two-factor setup"), "a page that sets a second factor up is a page");

    let boxes = "<input maxlength=1>".repeat(6);
    for (title, body) in [
        ("Confirm", "<form><input autocomplete=one-time-code><button>Go</button></form>"),
        ("Anmeldung", "<form><label>Bestätigungscode <input type=password></label></form>"),
        ("Two-step verification", boxes.as_str()),
        ("Two-factor authentication", "<p>Approve this on your phone.</p><button>Cancel</button>"),
    ] {
        let body = body.to_owned();
        studio.answer(move |request| (request.path == "/").then(|| page(title, &body)));
        studio.assert_login_fails("/", CONFIG, "second factor");
    }
    for command in [&["login"][..], &["perform", "--match", "Glazes"]] {
        assert_refused(&studio.sandbox.run(command), &["second factor", "--by-hand"]);
    }

    // An offer to set one up is not a demand for one.
    studio.answer(|request| match (request.method.as_str(), request.path.as_str()) {
        ("POST", "/login") => Some(Reply::redirect("/offer").header("Set-Cookie", "sid=1")),
        (_, "/offer") => Some(page(
            "Set up two-factor authentication",
            "<label>Code <input></label>".to_owned() + &link("/", "Skip for now"),
        )),
        _ => None,
    });
    crawl(&studio.sandbox, &studio.server.url("/"), CONFIG).assert_complete();

    // The code is asked for only when the start page is loaded.
    studio.answer(|request| match request.path.as_str() {
        "/glazes" => Some(Reply::redirect("/check")),
        "/check" => Some(page("Check", "<label>Verification code <input></label>")),
        _ => None,
    });
    studio.assert_login_fails("/glazes", CONFIG, "second factor");
}

#[test]
fn a_spent_login_fails_and_keeps_the_graph() {
    let studio = Studio::new();
    studio.sandbox.run(&["login"]).success();
    crawl(&studio.sandbox, &studio.server.url("/"), &[]).assert_complete();

    // As with a token that rotates, the first page load uses the login up.
    let mut loads = 0;
    studio.answer(move |request| {
        loads += usize::from(request.path == "/");
        (request.path == "/" && loads > 1).then(|| Reply::redirect("/login"))
    });
    studio.assert_login_fails("/", &[], "has expired");
    studio.assert_login_fails("/", &["--no-session", "--header", "Cookie: sid=0"], "not signed in");
    studio.assert_login_fails("/login", &[], "login form");

    studio
        .answer(|request| (request.path == "/").then(|| page("Studio", link("/login", "Sign in"))));
    studio.assert_login_fails("/", &[], "offers to sign in");

    studio.answer(|_| None);
    studio.assert_login_fails("/login", CONFIG, "nothing but a login form");
}

#[test]
fn a_crawl_that_a_login_kept_from_pages_is_incomplete_and_says_why() {
    let studio = Studio::new();
    let start = studio.server.url("/");
    let assert_ends = |flags: &[&str], stopped: &str, said: &str| {
        let output = studio.sandbox.run(&[&["crawl", &start], flags].concat()).success();
        assert!(output.stdout.contains(said), "{output}");
        let meta = &studio
            .sandbox
            .run(&["query", "graph_summary", "--host", &studio.server.host()])
            .json()["meta"];
        assert_eq!(json!([meta["complete"], meta["stopped"]]), json!([false, stopped]));
    };
    assert_ends(&[], "only-login-form", "incomplete: nothing behind the login form");
    studio.answer(|request| (request.path == "/glazes").then(|| Reply::redirect("/login")));
    assert_ends(CONFIG, "pages-need-login", "incomplete: some pages asked for a login");
}
