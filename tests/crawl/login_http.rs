//! HTTP Basic and Digest authentication from the login config.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::harness::{assert_refused, browsers, crawl, link, page, places_holding};
use super::login_steps::{CONFIG, NAME, PASSWORD, WORD, configured, form, posts};
use crate::support::{Reply, Request, Server};

const BASIC: &str = r#"Basic realm="studio""#;
const DIGEST: &str = r#"Digest realm="studio", nonce="n1", qop="auth", algorithm=SHA-256"#;

fn ask(challenge: &str) -> Reply {
    Reply::new(401, "text/html", "<h1>Who is there?</h1>").header("WWW-Authenticate", challenge)
}

/// Whether a request answers the challenge with this account.
fn answers(request: &Request, challenge: &str, user: &str, password: &str) -> bool {
    let given = request.header("Authorization").unwrap_or_default();
    if challenge == BASIC {
        return given == format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")));
    }
    let pairs = given.split([',', ' ']).filter_map(|pair| pair.split_once('='));
    let value =
        |name| pairs.clone().find(|(key, _)| *key == name).map_or("", |it| it.1.trim_matches('"'));
    let hash = |text: String| format!("{:x}", Sha256::digest(text));
    let account = hash(format!("{user}:studio:{password}"));
    let target = hash(format!("{}:{}", request.method, request.path));
    value("response")
        == hash(format!("{account}:n1:{}:{}:auth:{target}", value("nc"), value("cnonce")))
}

/// A site that is wholly behind a challenge. Its start page holds `more`.
fn studio(challenge: &'static str, more: String) -> Server {
    Server::new(move |request| {
        let host = request.header("Host")?;
        Some(match request.path.as_str() {
            _ if !answers(request, challenge, "ada", PASSWORD) => ask(challenge),
            "/" => page(
                "Studio",
                link("/glazes", "Glazes") + &link("/stock.csv", "Download stock") + &more,
            ),
            "/glazes" => {
                page("Glazes", format!("<p>Tenmoku</p><p>{}</p>", request.header("Authorization")?))
            }
            "/unlinked" => page("Unlinked", "<p>Celadon</p>"),
            "/stock.csv" => Reply::new(200, "text/csv", "clay,7\n"),
            "/sitemap.xml" => {
                let urls = format!("<urlset><url><loc>http://{host}/unlinked</loc></url></urlset>");
                Reply::new(200, "application/xml", urls)
            }
            _ => return None,
        })
    })
}

fn count_answers(server: &Server) -> usize {
    server.requests().iter().filter(|request| request.header("Authorization").is_some()).count()
}

#[test]
fn a_crawl_its_sitemap_and_a_replay_answer_the_site_and_no_other_origin() {
    for challenge in [BASIC, DIGEST] {
        let other = Server::new(move |_| Some(ask(challenge)));
        let server = studio(challenge, format!("<iframe src='{}'></iframe>", other.url("/")));
        let sandbox = configured(&server.url("/"), json!({}));
        let crawl = crawl(&sandbox, &server.url("/"), CONFIG);
        assert!(crawl.holds("Tenmoku") && crawl.holds("Celadon"), "{}", crawl.report);
        assert_eq!(crawl.report["signed_in"], true);
        let header = BASE64_STANDARD.encode(format!("ada:{PASSWORD}"));
        assert_eq!(places_holding(&crawl, &header), [""; 0]);
        let done = sandbox.run(&["perform", "--match", "Download stock", "--json"]).success();
        assert!(done.stdout.contains("stock.csv"), "{done}");
        assert!(!other.requests().is_empty() && count_answers(&other) == 0);
    }
}

#[test]
fn a_wrong_password_is_sent_once_by_every_browser() {
    for browser in browsers().into_iter().chain(["firefox".to_owned()]) {
        let server = studio(BASIC, String::new());
        let mut sandbox = configured(&server.url("/"), json!({}));
        let login = ["login", "--browser", &browser];
        sandbox.set_env("PWG_PASSWORD", "Wrong-word-1");
        assert_refused(&sandbox.run(&login), &["refused the username and password"]);
        assert_eq!(count_answers(&server), 1, "{browser}");
        sandbox.set_env("PWG_PASSWORD", PASSWORD);
        assert_refused(&sandbox.run(&login), &["is right", "--login-config"]);
    }
}

#[test]
fn a_challenge_without_a_config_gets_a_hint_and_a_live_session_answers_one() {
    let server = studio(DIGEST, String::new());
    let (start, sandbox) = (server.url("/"), configured(&server.url("/"), json!({})));
    assert_refused(&sandbox.run(&["crawl", &start]), &["HTTP authentication", "--login-config"]);
    let refused = sandbox.run(&["page", "open", &start]);
    sandbox.run(&["session", "stop"]);
    assert_refused(&refused, &["HTTP authentication"]);
    sandbox.run(&[&["session", "start"], CONFIG].concat()).success();
    let opened = sandbox.run(&["page", "open", &server.url("/unlinked")]);
    let shown = sandbox.run(&["page", "look"]);
    sandbox.run(&["session", "stop"]).success();
    assert!(shown.stdout.contains("Celadon"), "{opened}{shown}");
}

#[test]
fn another_account_may_stand_in_front_of_the_form() {
    let server = Server::new(|request| {
        Some(match (request.path.as_str(), request.header("Cookie")) {
            _ if !answers(request, BASIC, "staging", "Gate-2290") => ask(BASIC),
            ("/in", _) => Reply::redirect("/").header("Set-Cookie", "sid=1"),
            ("/", Some(_)) => {
                page("Studio", "<p>Tenmoku</p>".to_owned() + &link("/logout", "Sign out"))
            }
            ("/", None) => page("Sign in", form("/in", &format!("{NAME}{WORD}"), "Sign in")),
            _ => return None,
        })
    });
    let mut sandbox = configured(&server.url("/"), json!({"httpUsername": "staging"}));
    sandbox.set_env("PWG_HTTP_PASSWORD", "Gate-2290");
    assert!(crawl(&sandbox, &server.url("/"), CONFIG).holds("Tenmoku"));
    assert_eq!(posts(&server), [format!("/in u=ada&p={PASSWORD}")]);
}

#[test]
fn a_challenge_to_a_script_is_answered_only_if_no_form_follows() {
    for has_form in [true, false] {
        let signed_out = if has_form { form("/in", WORD, "Sign in") } else { String::new() };
        let server = Server::new(move |request| {
            let is_known =
                answers(request, BASIC, "ada", PASSWORD) || request.header("Cookie").is_some();
            let script = format!(
                "<script>fetch('/data').then(async (it) => m.innerHTML = it.ok ? await it.text() : `{signed_out}`)</script>"
            );
            Some(match request.path.as_str() {
                "/" => page("Studio", format!("<div id=m></div>{script}")),
                "/in" => Reply::redirect("/").header("Set-Cookie", "sid=1"),
                "/data" if is_known => Reply::html("<p>Tenmoku</p><a href=/logout>Sign out</a>"),
                "/data" => ask(BASIC),
                _ => return None,
            })
        });
        let sandbox = configured(&server.url("/"), json!({}));
        assert!(crawl(&sandbox, &server.url("/"), CONFIG).holds("Tenmoku"));
        assert_eq!(count_answers(&server) == 0, has_form);
    }
}
