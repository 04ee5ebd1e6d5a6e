//! Saved sessions: tokens that rotate, IndexedDB, ids in URLs, and other programs' files.

use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::harness::{
    assert_refused, browsers, crawl, fixture, hits, link, page, parameter, places_holding, serve,
};
use super::running::Held;
use crate::support::{Reply, Request, Sandbox, Server, repo, wait_for};

const LOGIN: &str = "<form method=post action=/login><label>User <input name=u></label>
    <label>Password <input name=p type=password></label><button>Sign in</button></form>";

fn sandbox_for(server: &Server) -> Sandbox {
    let mut sandbox = Sandbox::new();
    let config = json!({ server.host(): {"url": server.url("/login"), "username": "ada"} });
    sandbox.write("login-config.json", config.to_string());
    sandbox.set_env("PWG_PASSWORD", "slip-7741");
    sandbox
}

fn session_file(server: &Server) -> String {
    format!("home/sessions/{}.json", server.host().replace(':', "_"))
}

fn view(path: &str) -> Option<String> {
    Some(match path {
        "/" => ["Glazes", "Clays", "Kilns"]
            .map(|it| link(format!("/{}", it.to_lowercase()), it))
            .concat(),
        "/glazes" => {
            "<h2>Glazes</h2><p>Tenmoku</p><button>Details</button><dialog></dialog>".into()
        }
        "/clays" => "<h2>Clays</h2><p>Porcelain</p>".into(),
        "/kilns" => "<h2>Kilns</h2><p>Anagama</p>".into(),
        "/dialog" => "<h2>Recipe</h2><p>Iron oxide</p><label>Batch <input></label>".into(),
        _ => return None,
    })
}

const VIEWS_PER_TOKEN: usize = 2;

#[derive(Default)]
struct Tokens {
    /// Only the token with this number is good.
    current: usize,
    /// The wrong tokens that were sent. The first one ends the login.
    reused: Vec<String>,
    /// The token whose answer is slow to come.
    slow_at: Option<usize>,
    /// How many views the current token has been used for. It expires after [`VIEWS_PER_TOKEN`].
    views: usize,
}

/// The app of `fixtures/sessions`, whose refresh tokens work only once.
struct Rotating {
    server: Server,
    sandbox: Sandbox,
    tokens: Arc<Mutex<Tokens>>,
}

impl Rotating {
    fn new(keep: &'static str) -> Self {
        let tokens = Arc::<Mutex<Tokens>>::default();
        let shared = tokens.clone();
        let server = serve("sessions", move |request| Self::answer(request, keep, &shared));
        Self { sandbox: sandbox_for(&server), server, tokens }
    }

    fn answer(request: &Request, keep: &str, tokens: &Mutex<Tokens>) -> Option<Reply> {
        let script = format!("<script>KEEP = '{keep}'</script><script defer src=/app.js></script>");
        let mut tokens = tokens.lock().unwrap();
        let good = format!("r{}", tokens.current);
        let refused = Some(Reply::new(401, "text/plain", "Sign in"));
        match (request.method.as_str(), request.path.split('?').next()?) {
            ("POST", "/login") => {}
            ("POST", "/auth/refresh") => {
                let body: Value = serde_json::from_str(&request.body).ok()?;
                let cookie = request.header("Cookie").and_then(|it| it.strip_prefix("rt="));
                let sent = body["refresh_token"].as_str().or(cookie).unwrap_or_default();
                if sent.trim_start_matches("0123456789abcdef") != good || !tokens.reused.is_empty()
                {
                    tokens.reused.push(format!("{sent:?} for {good}"));
                    return refused;
                }
            }
            (_, "/view") if request.header("Authorization") != Some(&good) => return refused,
            (_, "/view") if tokens.views == VIEWS_PER_TOKEN => return refused,
            (_, "/view") => {
                tokens.views += 1;
                return view(&parameter(request, "of")?).map(Reply::html);
            }
            (_, "/login") => return Some(page("Sign in", LOGIN.to_owned() + &script)),
            (_, "/flushed") => return Some(Reply::html("")),
            (_, path) => return view(path).map(|_| page(path, script)),
        }
        (tokens.current, tokens.views) = (tokens.current + 1, 0);
        let (token, is_slow) =
            (format!("r{}", tokens.current), tokens.slow_at == Some(tokens.current));
        drop(tokens);
        if is_slow {
            std::thread::sleep(Duration::from_millis(1500));
        }
        let body = json!({"token": token, "access": token}).to_string();
        let reply = Reply::new(200, "application/json", body);
        let cookie = format!("rt=0123456789abcdef{token}; Path=/; HttpOnly; Secure; Partitioned");
        Some(if keep == "cookie" { reply.header("Set-Cookie", &cookie) } else { reply })
    }

    /// Asserts that no token was spent twice, and that the saved session has the newest.
    #[track_caller]
    fn assert_login_lasts(&self) {
        let tokens = self.tokens.lock().unwrap();
        assert_eq!(tokens.reused, [""; 0]);
        let saved = self.sandbox.read(&session_file(&self.server)).replace('\\', "");
        assert!(saved.contains(&format!("r{}\"", tokens.current)), "r{}: {saved}", tokens.current);
    }
}

#[test]
fn a_rotating_token_is_spent_once_and_lasts_for_crawls_replays_and_live_sessions() {
    for keep in ["cookie", "storage", "database"] {
        let app = Rotating::new(keep);
        let (sandbox, start) = (&app.sandbox, app.server.url("/"));
        sandbox.run(&["login"]).success();
        let flushed = hits(&app.server, "/flushed");
        let many = crawl(sandbox, &start, &["--workers", "3"]);
        app.assert_login_lasts();
        many.assert_complete();
        for text in ["Tenmoku", "Porcelain", "Anagama", "Iron oxide"] {
            assert!(many.holds(text), "{text} with the token in a {keep}");
        }
        assert_eq!(many.report["inferred_reads"], json!(["POST /auth/refresh"]));
        if keep == "cookie" {
            crawl(sandbox, &start, &["--workers", "1"]).assert_same_graph(&many);
            let saved: Value =
                serde_json::from_str(&sandbox.read(&session_file(&app.server))).unwrap();
            assert_eq!(saved["cookies"][0]["partitionKey"]["topLevelSite"], "http://127.0.0.1");
        }

        sandbox.run(&["perform", "--match", "Clays"]).success();
        let opened = sandbox.run(&["page", "open", &app.server.url("/kilns")]);
        sandbox.run(&["session", "stop"]).success();
        assert!(opened.stdout.contains("Kilns"), "{opened}");
        app.assert_login_lasts();
        assert_eq!(hits(&app.server, "/flushed"), flushed, "a queued write was in another window");
        assert!(!sandbox.read(&session_file(&app.server)).contains("held-back"));
    }
}

#[test]
fn a_live_session_saves_a_renewed_token_after_signing_in_to_another_site() {
    let app = Rotating::new("storage");
    let sandbox = &app.sandbox;
    sandbox.run(&["login"]).success();
    let other = Server::new(|request| {
        Some(match (request.method.as_str(), request.path.as_str()) {
            ("POST", _) => Reply::redirect("/").header("Set-Cookie", "sid=1"),
            (_, "/login") => page("Sign in", LOGIN),
            _ => page("Shop", link("/logout", "Sign out")),
        })
    });
    let config = json!({ other.host(): {"url": other.url("/login"), "username": "ada"} });
    sandbox.write("other.json", config.to_string());
    sandbox.run(&["session", "start", "--login-config", "other.json"]).success();
    let urls = [app.server.url("/clays"), other.url("/"), app.server.url("/kilns")];
    let [.., last] = urls.map(|url| sandbox.run(&["page", "open", &url]));
    sandbox.run(&["session", "stop"]).success();
    assert!(last.stdout.contains("Kilns"), "{last}");
    assert_eq!(other.writes(), ["POST /login"]);
    sandbox.run(&["login", "--export", "state.json", &app.server.url("/")]).success();
    let saved = std::fs::read_to_string(sandbox.path("state.json")).unwrap();
    assert!(!saved.contains("\"sid\""), "it has the other site's login: {saved}");
    app.assert_login_lasts();
}

#[test]
fn workers_that_meet_an_expired_token_together_refresh_it_in_turn() {
    let app = Rotating::new("lasting");
    app.sandbox.run(&["login"]).success();
    let [many, one] = ["4", "1"]
        .map(|workers| crawl(&app.sandbox, &app.server.url("/"), &["--workers", workers]));
    app.assert_login_lasts();
    assert!(hits(&app.server, "/auth/refresh") >= 4 && one.holds("Iron oxide"));
    many.assert_complete();
    many.assert_same_graph(&one);
}

#[test]
fn a_run_that_is_interrupted_saves_the_token_that_was_on_its_way() {
    let app = Rotating::new("storage");
    app.sandbox.run(&["login"]).success();
    let start = app.server.url("/");
    // The first refresh of a crawl is that of its login, and the third is a worker's.
    for refreshes in [1, 3] {
        let slow = app.tokens.lock().unwrap().current + refreshes;
        app.tokens.lock().unwrap().slow_at = Some(slow);
        let mut run = Held::start(&mut app.sandbox.command(&["crawl", &start]));
        wait_for("the refresh", || (app.tokens.lock().unwrap().current >= slow).then_some(()));
        run.signal(Signal::INT);
        assert_eq!(run.finish().0, Some(130));
        app.assert_login_lasts();
    }
}

#[test]
fn playwright_and_pwg_use_each_others_sessions() {
    let app = Rotating::new("database");
    let (sandbox, start, browser) = (&app.sandbox, app.server.url("/"), browsers().pop().unwrap());
    let modules = repo("node_modules");
    std::os::unix::fs::symlink(&modules, sandbox.path("node_modules")).unwrap();
    std::fs::copy(fixture("sessions/save_state.mjs"), sandbox.path("save.mjs")).unwrap();
    let node = |args: &[&str]| sandbox.finish(sandbox.program("node").args(args)).success();
    node(&["save.mjs", &browser, &app.server.url("/login"), "state.json"]);
    let flushed = hits(&app.server, "/flushed");

    let said = sandbox.run(&["login", "--import", "state.json", &start]).success().stdout;
    for part in ["Imported 1 IndexedDB record", "1 cookie of other sites", "not checked"] {
        assert!(said.contains(part) && !said.contains("Signed in"), "{said}");
    }
    let saved = sandbox.read(&session_file(&app.server));
    assert!(!saved.contains("foreign-value") && !saved.contains("held-back"), "{saved}");
    assert!(crawl(sandbox, &start, &["--max-depth", "1"]).holds("Porcelain"));
    app.assert_login_lasts();

    sandbox.run(&["login", "--export", "storage-state.json", &start]).success();
    let mode = sandbox.path("storage-state.json").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    let test = sandbox.run(&["howto", "clays", "--emit=playwright"]).success().stdout;
    sandbox.write("specs/clays.spec.mjs", test);
    let config = json!({"testDir": "specs", "use": {"launchOptions": {"executablePath": browser}}});
    sandbox.write("playwright.config.mjs", format!("export default {config};"));
    assert!(node(&["node_modules/@playwright/test/cli.js", "test"]).stdout.contains("1 passed"));
    assert_eq!(hits(&app.server, "/flushed"), flushed);
}

#[test]
fn a_cookies_txt_signs_in_and_a_useless_file_leaves_the_session_alone() {
    let server = Server::new(|request| match request.header("Cookie") {
        Some("sid=k1") => view(&request.path).map(|body| page("Studio", body)),
        _ => Some(page("Sign in", LOGIN)),
    });
    let (sandbox, start) = (Sandbox::new(), server.url("/clays"));
    assert_refused(&sandbox.run(&["login", "--export", "out.json", &start]), &["no session"]);
    let import = |text: &str| {
        sandbox.write("file", text);
        sandbox.run(&["login", "--import", "file", &start])
    };
    let said = import("#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tk1\n").success().stdout;
    assert!(said.contains("1 cookie (sid)") && !said.contains("k1"), "{said}");
    for (text, cause) in [
        ("other.test\tFALSE\t/\tFALSE\t0\tsid\tk2", "holds nothing for"),
        ("127.0.0.1\tFALSE\t/\tFALSE\t1000\tsid\tk2", "had expired"),
        (r#"{"cookies": [], "origins": []}"#, "holds nothing for"),
        ("Cookie: sid=k2", "line 1"),
    ] {
        assert_refused(&import(text), &[cause]);
    }
    assert!(crawl(&sandbox, &start, &[]).holds("Porcelain"));
    assert_refused(&sandbox.run(&["login", "--export", "home", &start]), &["not a regular file"]);

    // A session as release 0.2.0 saved it.
    let cookie = json!({"name": "sid", "value": "k1", "domain": "127.0.0.1", "path": "/", "expires": -1.0, "httpOnly": true, "secure": false});
    let storage = json!({"origin": server.url(""), "local": {}, "session": {"tab": "1"}});
    sandbox.write(
        &session_file(&server),
        json!({"cookies": [cookie], "storage": [storage]}).to_string(),
    );
    assert!(crawl(&sandbox, &start, &[]).holds("Porcelain"));
    let exported = sandbox.run(&["login", "--export", "out.json", &start]).success();
    assert!(exported.stdout.contains("Left out: session storage"), "{exported}");
}

#[test]
fn a_session_id_in_urls_is_sent_by_crawls_and_replays_and_is_kept_only_in_the_session() {
    for id in [";jsessionid=QZV0451.node1", "?PHPSESSID=QZV0451"] {
        let server = Server::new(move |request| match request.path.strip_suffix(id) {
            _ if request.method == "POST" => Some(Reply::redirect(&format!("/{id}"))),
            Some(path) => Some(page(path, view(path)?.replace("'>", &format!("{id}'>")))),
            None if request.path == "/login" => Some(page("Sign in", LOGIN)),
            None => Some(Reply::redirect("/login")),
        });
        let (sandbox, start) = (sandbox_for(&server), server.url("/"));
        let crawled = crawl(&sandbox, &start, &["--login-config", "login-config.json"]);
        crawled.assert_complete();
        assert!(crawled.holds("Anagama"));
        assert_eq!(places_holding(&crawled, "QZV"), [""; 0]);

        sandbox.run(&["login"]).success();
        let before = hits(&server, &format!("/clays{id}"));
        let performed = sandbox.run(&["perform", "--match", "Clays", "-vv"]).success();
        assert!(!performed.to_string().contains("QZV"), "{performed}");
        assert!(hits(&server, &format!("/clays{id}")) > before, "{performed}");
        assert_eq!(server.writes(), ["POST /login"; 2]);
    }
}
