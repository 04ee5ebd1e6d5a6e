//! Sentinels that a careless site shows everywhere, and that no store, result or picture may hold.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::crawl::running::Held;
use crate::support::{Reply, Request, Sandbox, Server, wait_for};
use crate::surfaces::clients::{Mcp, Served};

/// Every sentinel holds this, so that one search finds them all, and their halves too.
const CORE: &str = "qzv";
const SECRET: &str = "qzv-key/7-qzv-0451";
const PASSWORD: &str = "Qzv-login&9";
const TYPED: &str = "qzv typed 5";
const SESSION: &str = ";jsessionid=QZV0451.node1";

/// Each sentinel is drawn in red, and each page's heading in blue.
fn careless(request: &Request) -> Option<Reply> {
    let page = |title: &str, body: &str| {
        Some(Reply::html(format!(
            "<title>{title}</title><style>h1 {{ color: blue }} i, .red {{ color: red }}
            button {{ color: black }} a {{ color: gray }}</style><h1>{title}</h1>{body}"
        )))
    };
    let (first, second) = SECRET.split_at(9);
    let shown = format!(
        "<p>Your password is <i>{}</i><p>Key <i>{first}<b>{second}</b></i>
        <p>Spare <i style='display: inline-block'>{first}</i><i style='display: inline-block'>{second}</i>
        <p>Mail <i>qzv<b>@qzv</b>.test</i><p><input class=red aria-label=Key readonly value='{SECRET}'>",
        PASSWORD.replace('&', "&amp;")
    );
    let is_signed_in = request.header("Cookie").is_some();
    match (request.method.as_str(), request.path.split([';', '?']).next()?) {
        ("POST", "/login") if request.body.contains("wrong") => {
            Some(Reply::new(403, "text/html", format!("<p>Use {SECRET}")))
        }
        ("POST", "/login") => Some(Reply::redirect("/").header("Set-Cookie", "member=1")),
        _ if !is_signed_in => page(
            "Sign in",
            "<form method=post action=/login><label>User <input name=u></label>
            <label>Password <input type=password name=p></label><button>Sign in</button></form>",
        ),
        (_, "/") => page(
            "Office",
            &format!(
                "{shown}<p><a href='/keys{SESSION}'>Keys</a> <a href='/members/new{SESSION}'>Add member</a>
                <a href='/help{SESSION}' style='display: inline-block; width: 20px; height: 20px'></a>
                <script>fetch('/seen{SESSION}', {{ method: 'POST' }})</script>"
            ),
        ),
        (_, "/keys") => page(
            "Keys",
            &format!(
                "{shown}<table><tr><th>Name<th>Value<tr><td>live<td><i>{SECRET}</i><tr><td>owner<td><i>qzv@qzv.test</i>
                <tr><td>spare<td>none</table><a download href='/export{SESSION}?key={SECRET}'>Download keys</a>"
            ),
        ),
        (_, "/export") => {
            let name = format!("attachment; filename=\"keys {SECRET}.csv\"");
            Some(Reply::new(200, "text/csv", "a,b").header("Content-Disposition", &name))
        }
        (_, "/split") => page("Split", &format!("<p>Key {first}<a href=/keys>{second}</a>")),
        (_, "/help") => page("Help", "Ask at the desk"),
        (_, "/members/new") => page(
            "New member",
            &format!(
                "{shown}<form method=post action='/members{SESSION}'><label>Name <input name=n></label>
                <label>PIN <input type=password name=p></label><button>Save</button></form>"
            ),
        ),
        ("POST", "/members") => {
            let refusal = format!(
                "<h1 style='color: blue'>Refused</h1><p role=alert class=error style='color: red'>Neither {TYPED} nor {SECRET} will do"
            );
            Some(Reply::new(422, "text/html", refusal))
        }
        _ => None,
    }
}

/// The careless site, and a data folder with its login, a registered secret and a pattern.
struct Office {
    site: Server,
    sandbox: Sandbox,
}

impl Office {
    fn new() -> Self {
        let (site, mut sandbox) = (Server::new(careless), Sandbox::new());
        sandbox.set_env("PWG_PASSWORD", PASSWORD);
        let login = json!({"127.0.0.1": {"url": site.url("/login"), "username": "ada"}});
        sandbox.write("login.json", login.to_string());
        assert!(start_secret_set(&sandbox, "key", SECRET).wait().unwrap().success());
        sandbox.run(&["secret", "mask", "emails"]).success();
        Self { site, sandbox }
    }

    /// Runs a command line, checks its exit code and that it prints no sentinel, and gives its output.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> String {
        let words = shlex::split(line).unwrap();
        let output = self.sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(output.code, code, "{line}\n{output}");
        assert_clean(line, &output.to_string());
        output.to_string()
    }

    #[track_caller]
    fn says(&self, line: &str, code: i32, expected: &[&str]) {
        let printed = self.run(line, code);
        for text in expected {
            assert!(printed.contains(text), "`{line}` did not say {text:?}:\n{printed}");
        }
    }

    /// Checks the name and content of every file, and gives the number of pictures among them.
    fn check_files(&self, folder: &Path) -> usize {
        let check = |path: &Path| {
            let name = path.strip_prefix(self.sandbox.path("")).unwrap().display().to_string();
            assert_clean("a file's name", &name);
            if path.is_dir() {
                return self.check_files(path);
            }
            if name.ends_with(".png") {
                assert_masked(path);
                return 1;
            }
            // The vault holds the secret where there is no keyring. Binary files have any three letters.
            if !matches!(name.as_str(), "home/secrets.json" | "flow.json")
                && let Ok(text) = std::fs::read_to_string(path)
            {
                assert_clean(&name, &text);
            }
            0
        };
        folder.read_dir().unwrap().map(|entry| check(&entry.unwrap().path())).sum()
    }
}

fn start_secret_set(sandbox: &Sandbox, name: &str, value: &str) -> Child {
    let file = sandbox.write("value", value);
    let mut command = sandbox.command(&["secret", "set", name, "--origin", "http://127.0.0.1"]);
    command.stdin(File::open(&file).unwrap());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    std::fs::remove_file(file).unwrap();
    command.spawn().unwrap()
}

#[track_caller]
fn assert_clean(what: &str, text: &str) {
    // The random name of a sandbox may hold the three letters.
    let text = regex::Regex::new(r"pwg-\w{6}").unwrap().replace_all(text, "").to_lowercase();
    let Some(at) = text.find(CORE) else { return };
    let around = &text.as_bytes()[at.saturating_sub(300)..text.len().min(at + 100)];
    panic!("a sentinel is in {what}:\n{}", String::from_utf8_lossy(around));
}

#[track_caller]
fn assert_masked(file: &Path) {
    let picture = image::open(file).unwrap().into_rgb8();
    let has = |colour| picture.pixels().any(|pixel| pixel.0 == colour);
    // Thin letters are paler than their colour. The ring around a marked control is less green than blue.
    let is_red = |[red, green, blue]: [u8; 3]| red == 255 && green == blue && green < 100;
    assert!(has([0, 0, 255]), "{} does not show the page", file.display());
    assert!(!picture.pixels().any(|pixel| is_red(pixel.0)), "{} shows a sentinel", file.display());
}

#[test]
fn a_crawl_and_all_that_uses_its_graph_hold_no_sentinel() {
    let office = Office::new();
    let (start, host) = (office.site.url("/"), office.site.host());
    office.says(&format!("crawl {start} --login-config login.json --out crawled"), 0, &["/keys"]);
    let asked = |request: &Request| request.path == format!("/keys{SESSION}");
    assert!(office.site.requests().iter().any(asked), "the site must still get its session id");

    let masked = ["Your password is [masked]", "Spare [secret:key]", "Mail [email]"];
    office.says("export --format nquads", 0, &masked);
    office.run("export --out export.json", 0);
    office.run("export --out export.graphml", 0);
    office.says("find spare --json", 0, &[&format!("{start}keys\"")]);
    office.says("howto 'add a member' --emit playwright", 0, &["=== \"/members/new\")"]);
    office.run("howto 'add a member' --emit markdown --screenshots guide", 0);

    let submit =
        format!("perform 'add a member' --set Name=Ada --set 'PIN={TYPED}' --allow-submit");
    let said = ["Neither [masked] nor [secret:key] will do", "\"POST /members\""];
    office.says(&format!("{submit} --json"), 1, &said);
    office.says("perform 'download keys' --out-dir files --json", 0, &["keys [secret_key].csv"]);

    let query = json!({"host": host, "text": "owner"});
    let flow = json!({"name": "keys", "steps": [
        {"op": "goto", "url": office.site.url("/keys")}, {"op": "collect", "into": "keys"},
    ]});
    let served = Served::new(&office.sandbox, &[]);
    for result in [
        served.call("find_content", &query),
        Mcp::new(&office.sandbox, &[]).call("flow_run", json!({"doc": flow})),
    ] {
        assert_clean("a tool's result", &result.to_string());
        assert!(result.to_string().contains("[email]"), "{result:#}");
    }
    assert_eq!(office.check_files(&office.sandbox.path("")), 3);
}

#[test]
fn an_answer_from_the_live_site_holds_no_sentinel() {
    let office = Office::new();
    let start = office.site.url("/");
    let ask =
        format!("ask --start {start} --goal 'download keys' --login-config login.json --json");
    office.says(&ask, 0, &["/export?key=[secret:key]"]);
    office.check_files(&office.sandbox.path(""));
}

#[test]
fn a_failed_login_quotes_no_sentinel() {
    let mut office = Office::new();
    office.sandbox.set_env("PWG_PASSWORD", "wrong");
    let crawl = format!("crawl {} --login-config login.json", office.site.url("/"));
    office.says(&crawl, 1, &["Use [secret:key]"]);
}

#[test]
fn a_flow_leaves_no_sentinel_in_its_record_ledger_or_screenshot() {
    let office = Office::new();
    let each = json!({"op": "download", "href": "${item.href}"});
    let flow = json!({"name": "keys", "capabilities": {"allow_submit": true}, "steps": [
        {"op": "goto", "url": office.site.url(&format!("/keys{SESSION}"))},
        {"op": "collect", "into": "keys"},
        {"op": "log", "message": "Found ${keys}"},
        {"op": "for_each", "match": {"kind": "download"}, "body": [each]},
        {"op": "goto", "url": "/members/new"},
        {"op": "fill", "label": "PIN", "value": TYPED},
        {"op": "click", "text": "Save"},
        {"op": "goto", "url": "/keys"},
        {"op": "click", "text": "Absent"},
    ]});
    office.sandbox.write("flow.json", flow.to_string());
    let printed =
        office.run("flow run flow.json --login-config login.json --allow-submit --json", 1);
    let printed = printed.replace("[exit 1]", "");
    let record: Value = serde_json::from_str(&printed).unwrap();
    let rows = record["collected"]["keys"].as_array().unwrap();
    let rows: Vec<_> = rows.iter().map(|row| &row["t"]).collect();
    assert_eq!(rows, ["live [secret:key]", "owner [email]", "spare none"]);
    assert_eq!(record["artifacts"][0]["name"], "keys [secret:key].csv", "{printed}");
    assert_eq!(record["artifacts"][0]["source"], office.site.url("/export?key=[secret:key]"));
    assert!(printed.contains("Neither [masked] nor [secret:key] will do"), "{printed}");
    assert_eq!(office.check_files(&office.sandbox.path("")), 1);
}

#[test]
fn a_live_session_shows_no_sentinel_that_markup_has_split() {
    /// Stops the session, also when the test fails.
    struct Stop<'a>(&'a Sandbox);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.run(&["session", "stop"]);
        }
    }

    let office = Office::new();
    let _stop = Stop(&office.sandbox);
    office.run(&format!("session start {} --login-config login.json", office.site.url("/")), 0);
    office.says("page tree", 0, &["\"[masked]\"", "\"[secret:key]\"", "\"[email]\""]);
    for view in ["look --urls", "look --layout", "network", "screenshot", "click --text Keys"] {
        office.run(&format!("page {view}"), 0);
    }
    assert_eq!(office.check_files(&office.sandbox.path("")), 1);
    // Only the tree masks a secret of which a link holds one half.
    office.sandbox.run(&["page", "open", &office.site.url("/split")]).success();
    office.says("page tree", 0, &["link \"[secret:key]\""]);
}

#[test]
fn concurrent_commands_each_keep_their_secret() {
    let sandbox = Sandbox::new();
    let start = |number| start_secret_set(&sandbox, &format!("name{number}"), "some value");
    let commands: Vec<_> = (0..20).map(start).collect();
    sandbox.run(&["secret", "mask", "cards"]).success();
    for mut command in commands {
        assert!(command.wait().unwrap().success());
    }
    assert_eq!(sandbox.run(&["secret", "list"]).stdout.lines().count(), 21);
}

#[test]
fn a_crawl_through_links_with_session_ids_stores_none_and_can_be_resumed() {
    let is_open = Arc::new(AtomicBool::new(false));
    let gate = is_open.clone();
    let site = Server::new(move |request| {
        let rooms = ["/hall", "/study", "/gate", "/attic"];
        let at = rooms.iter().position(|room| request.path.starts_with(room))?;
        if rooms[at] == "/gate" {
            wait_for("the gate", || gate.load(SeqCst).then_some(()));
        }
        let next = rooms.get(at + 1).unwrap_or(&rooms[0]);
        Some(Reply::html(format!("<h1>{}</h1><a href='{next}{SESSION}'>To {next}</a>", rooms[at])))
    });
    let office = Office { site, sandbox: Sandbox::new() };
    let start = office.site.url("/hall");
    let mut held = Held::start(&mut office.sandbox.command(&["crawl", &start]));
    let is_gate = |request: &Request| request.path.starts_with("/gate");
    wait_for("the crawl", || office.site.requests().iter().any(is_gate).then_some(()));
    held.signal(Signal::TERM);
    let (code, stdout, stderr) = held.finish();
    assert_eq!(code, Some(130), "{stdout}{stderr}");
    assert_clean("the crawl's output", &(stdout + &stderr));
    office.check_files(&office.sandbox.path(""));

    is_open.store(true, SeqCst);
    office.says(&format!("crawl {start} --resume --json"), 0, &["\"complete\": true"]);
    office.says("export --format nquads", 0, &[&format!("{}\"", office.site.url("/attic"))]);
}

#[test]
fn logs_name_blocked_requests_and_hold_no_secret() {
    let script = "<h1>Keys</h1><script>fetch('/keys/log-sentinel-41', {method: 'POST'})</script>";
    let server = Server::new(move |request| (request.path == "/").then(|| Reply::html(script)));
    let (sandbox, url) = (Sandbox::new(), server.url("/"));
    assert!(start_secret_set(&sandbox, "key", "log-sentinel-41").wait().unwrap().success());
    let expected = "/keys/[secret:key]";

    let logged = sandbox.run(&["crawl", &url, "--quiet", "-v"]).success().stderr;
    assert!(logged.contains(expected) && !logged.contains("log-sentinel"), "{logged}");
    assert!(!sandbox.run(&["crawl", &url, "--quiet"]).success().stderr.contains("/keys/"));

    sandbox.run(&["page", "open", &url]).success();
    sandbox.run(&["session", "stop"]).success();
    let logged = sandbox.read("home/logs/default.log");
    assert!(logged.contains(expected) && !logged.contains("log-sentinel"), "{logged}");
}
