//! Logins of several steps, and the screens on which no password may be typed.

use std::net::TcpListener;
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use super::harness::{assert_refused, crawl, link, other_origin, page};
use crate::support::{Output, Reply, Running, Sandbox, Server, installed};

pub const PASSWORD: &str = "Wedging-4471";
pub const CONFIG: &[&str] = &["--login-config", "login-config.json"];
pub const NAME: &str = "<label>Email <input name=u></label>";
pub const WORD: &str = "<label>Password <input name=p type=password></label>";

/// A sandbox with the password, and a config whose entry for `127.0.0.1` has these further keys.
pub fn configured(url: &str, keys: Value) -> Sandbox {
    let mut entry = json!({ "url": url, "username": "ada" });
    entry.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let mut sandbox = Sandbox::new();
    sandbox.write("login-config.json", json!({ "127.0.0.1": entry }).to_string());
    sandbox.set_env("PWG_PASSWORD", PASSWORD);
    sandbox
}

pub fn form(action: &str, fields: &str, button: &str) -> String {
    format!("<form method=post action='{action}'>{fields}<button>{button}</button></form>")
}

/// Each write that a server has had, with its body.
pub fn posts(server: &Server) -> Vec<String> {
    let posts = server.requests().into_iter().filter(|request| request.method == "POST");
    posts.map(|request| format!("{} {}", request.path, request.body).trim().to_owned()).collect()
}

/// A site of pages, each a path with its title and body. A POST to `/in` signs in.
fn site(pages: &[(&'static str, &'static str, String)]) -> Server {
    let pages = pages.to_vec();
    Server::new(move |request| {
        let given = pages.iter().find(|(path, ..)| *path == request.path);
        given.map(|(_, title, body)| page(title, body)).or(match request.path.as_str() {
            "/in" => Some(Reply::redirect("/").header("Set-Cookie", "sid=1")),
            "/" => Some(page("Studio", link("/logout", "Sign out"))),
            _ => None,
        })
    })
}

/// Runs `pwg login` from `/door`, with short waits for a screen that never changes.
fn login(server: &Server, keys: Value) -> Output {
    configured(&server.url("/door"), keys).run(&["login", "--render-ms", "600"])
}

#[test]
fn an_error_page_is_no_login_though_its_url_has_the_success_url() {
    for (action, status) in [("/studio", 500), ("/session?next=/studio", 200)] {
        let server = Server::new(move |request| {
            Some(if request.method == "POST" {
                Reply::new(status, "text/html", "<h1>Too many attempts</h1>")
            } else {
                page("Sign in", form(action, &format!("{NAME}{WORD}"), "Sign in"))
            })
        });
        assert_refused(&login(&server, json!({"successUrl": "/studio"})), &[]);
        assert_eq!(posts(&server).len(), 1);
    }
}

#[test]
fn the_form_is_found_behind_a_click_among_decoys_and_when_it_comes_late() {
    let whole = form("/in", &format!("{NAME}{WORD}"), "Sign in");
    let sign_up = form("/join", &format!("{NAME}{WORD}"), "Create account");
    let decoys = "<input name=trap style='position:absolute;left:-9999px'>
        <input name=fake type=password style='opacity:0'>";
    let reveal = |label| {
        format!("<button onclick='w.hidden=false'>{label}</button><div id=w hidden>{whole}</div>")
    };
    let sent = format!("/in u=ada&p={PASSWORD}");
    for (body, keys, expected) in [
        (
            link("/other", "Sign in with Google") + &reveal("Mit Passwort anmelden"),
            json!({}),
            &sent,
        ),
        (
            form("/news", NAME, "Subscribe")
                + &format!(
                    "<button onclick='d.showModal()'>Log in</button><dialog id=d>{whole}</dialog>"
                ),
            json!({}),
            &sent,
        ),
        (sign_up.clone() + &whole, json!({}), &sent),
        (sign_up + &link("/plain", "Log in"), json!({}), &sent),
        (link("/plain", "Sign in with Guild ID"), json!({}), &sent),
        (link("/other", "Customers") + &link("/plain", "Staff"), json!({"click": "Staff"}), &sent),
        (
            format!(
                "<div id=w hidden>{whole}</div><script>setTimeout(() => w.hidden = false, 1000)</script>"
            ),
            json!({}),
            &sent,
        ),
        (
            form("/in", &format!("{NAME}{decoys}{WORD}"), "Sign in"),
            json!({}),
            &format!("/in u=ada&trap=&fake=&p={PASSWORD}"),
        ),
        (
            "<h2>Asset register</h2>".to_owned() + &form("/in", &format!("{NAME}{WORD}"), "Open"),
            json!({"passField": "[name=p]", "submit": "button"}),
            &sent,
        ),
        (form("/in", WORD, "Unlock"), json!({}), &format!("/in p={PASSWORD}")),
    ] {
        let server =
            site(&[("/door", "Welcome", body.clone()), ("/plain", "Hello", whole.clone())]);
        let output = login(&server, keys);
        assert_eq!((output.code, posts(&server)), (0, vec![expected.clone()]), "{body}\n{output}");
    }
}

#[test]
fn nothing_is_typed_into_a_form_that_does_not_sign_in() {
    let both = format!("{NAME}{WORD}");
    let spy = "<script>oninput = () => fetch('/typed')</script>";
    for (title, body, cause) in [
        ("Welcome", form("/in", &both, "Sign up"), "was not typed"),
        ("Create your account", form("/in", &both, "Continue"), "was not typed"),
        ("Welcome", form("/in", &WORD.repeat(2), "OK"), "was not typed"),
        ("Delete this workspace", form("/in", WORD, "Confirm"), "was not typed"),
        ("Reset your password", form("/in", NAME, "Continue"), "no password field"),
        ("Sign in", link("/other", "Sign in with Google"), "“Sign in with Google”"),
    ] {
        let other = ("/other", "Sign in", form("/in", &both, "Sign in"));
        let server = site(&[("/door", title, body + spy), other]);
        assert_refused(&login(&server, json!({})), &[cause, "loading the login page"]);
        let mut paths = server.requests().into_iter().map(|request| request.path);
        assert!(paths.all(|path| path == "/door" || path == "/favicon.ico"), "{title}");
    }
}

#[test]
fn a_login_that_does_not_end_signed_in_names_its_last_step_and_agrees_to_nothing() {
    let door = form("/next", &format!("{NAME}{WORD}"), "Sign in");
    let blocked = "<p>One moment.</p><script>fetch('/finish', { method: 'POST' })</script>";
    for (title, body, cause) in [
        (
            "Sorry",
            "<p>Wrong password.</p>".to_owned() + &link("/door", "Back"),
            "“Wrong password.”",
        ),
        ("Nope", link("/door", "Once more"), "no page of the app followed"),
        ("Sign in", form("/next", NAME, "Next"), "username again"),
        ("Welcome", link("/door", "Sign in"), "still offers to sign in"),
        ("Choose a new password", form("/in", WORD, "Save"), "asks for a new password"),
        ("Our new terms", form("/in", "", "Accept"), "something other than signing in"),
        ("No such user. Create an account?", form("/in", "", "Yes"), "something other than"),
        ("Sign in", door.clone() + blocked, "the write guard blocked POST /finish"),
    ] {
        let server = site(&[("/door", "Sign in", door.clone()), ("/next", title, body)]);
        let step = format!("sending the password at {}", server.url("/door"));
        assert_refused(&login(&server, json!({})), &[cause, &step]);
        assert_eq!(server.writes(), ["POST /next"], "{title}");
    }
}

#[test]
fn an_error_beside_an_offer_to_sign_in_is_a_failure_though_a_cookie_was_set() {
    let server = Server::new(|request| {
        let error = "<p class=alert-danger>That did not work.</p>".to_owned();
        Some(match request.path.as_str() {
            "/door" => page("Sign in", form("/in", &format!("{NAME}{WORD}"), "Sign in")),
            "/in" => Reply::redirect("/").header("Set-Cookie", "flash=1"),
            "/" => page("Studio", error + &link("/shop", "Shop") + &link("/door", "Sign in")),
            _ => return None,
        })
    });
    assert_refused(&login(&server, json!({})), &["still offers to sign in", "That did not work."]);
}

#[test]
fn a_provider_asks_for_the_name_the_password_and_whether_to_stay_signed_in() {
    let provider_origin = Arc::new(Mutex::new(String::new()));
    let origin = provider_origin.clone();
    let app = Server::new(move |request| {
        let hand_over = form(
            &format!("{}/ask", origin.lock().unwrap()),
            "<input type=hidden name=SAMLRequest value=x>",
            "Go",
        );
        Some(match (request.path.as_str(), request.header("Cookie")) {
            ("/back", _) => Reply::redirect("/").header("Set-Cookie", "sid=1"),
            ("/", Some(_)) => {
                page("Studio", "<p>Tenmoku</p>".to_owned() + &link("/logout", "Sign out"))
            }
            ("/", None) => Reply::html(hand_over + "<script>document.forms[0].submit()</script>"),
            _ => return None,
        })
    });
    let decoy = "<input name=p type=password style='position:fixed;width:0;height:0;opacity:0'>";
    let back = form(&app.url("/back"), "", "Go") + "<script>document.forms[0].submit()</script>";
    let provider = site(&[
        ("/ask", "Sign in", form("/one", &format!("{NAME}{decoy}"), "Next")),
        ("/one", "Enter password", form("/two", WORD, "Sign in")),
        ("/two", "Stay signed in?", form("/three", "<button name=stay value=1>Yes</button>", "No")),
        ("/three", "Wait", back),
    ]);
    *provider_origin.lock().unwrap() = other_origin(&provider);

    let sandbox = configured(&app.url("/"), json!({}));
    assert!(crawl(&sandbox, &app.url("/"), CONFIG).holds("Tenmoku"));
    let password = format!("/two p={PASSWORD}");
    assert_eq!(posts(&provider), ["/ask SAMLRequest=x", "/one u=ada&p=", &password, "/three"]);
    assert_eq!(app.writes(), ["POST /back"]);
}

#[test]
fn a_login_that_expires_into_a_screen_for_the_name_is_renewed() {
    let is_good = Arc::new(Mutex::new((false, 0)));
    let server = Server::new(move |request| {
        let (is_good, logins) = &mut *is_good.lock().unwrap();
        *is_good &= request.path != "/glazes" || *logins > 1;
        Some(match request.path.as_str() {
            "/door" => page("Sign in", form("/word", NAME, "Next")),
            "/word" => page("Sign in", form("/in", WORD, "Next")),
            "/in" => {
                (*is_good, *logins) = (true, *logins + 1);
                Reply::redirect("/")
            }
            "/" | "/glazes" if !*is_good => Reply::redirect("/door"),
            "/" => page("Studio", link("/glazes", "Glazes")),
            "/glazes" => page("Glazes", "<p>Tenmoku</p>"),
            _ => return None,
        })
    });
    let sandbox = configured(&server.url("/door"), json!({}));
    assert!(crawl(&sandbox, &server.url("/"), CONFIG).holds("Tenmoku"));
}

#[test]
fn a_login_over_a_websocket_is_waited_for_and_lets_no_write_through() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten().flat_map(tungstenite::accept) {
            while let Ok(Message::Text(password)) = socket.read() {
                std::thread::sleep(std::time::Duration::from_millis(400));
                socket.send(Message::text((password == PASSWORD).to_string())).unwrap();
            }
        }
    });
    let body = format!(
        "<div id=m></div><div id=c style='position:fixed;inset:0'>We use cookies. <button onclick='c.remove()'>Reject</button></div>
        <script>
          const socket = new WebSocket('ws://{address}'), form = `<form>{WORD}<button>Sign in</button></form>`;
          socket.onopen = () => m.innerHTML = form;
          onsubmit = (event) => {{
            event.preventDefault();
            socket.send(event.target.p.value);
            m.innerHTML = 'One moment';
          }};
          socket.onmessage = (event) => {{
            if (event.data === 'false') return m.innerHTML = '<p role=alert>Authentication failed</p>' + form;
            fetch('/presence', {{ method: 'POST' }});
            m.innerHTML = '<a href=/logout>Sign out</a>';
            localStorage.token = 'granted';
          }};
        </script>"
    );
    let server = site(&[("/door", "Chat", body)]);
    let mut sandbox = configured(&server.url("/door"), json!({}));
    sandbox.run(&["login"]).success();
    let saved = format!("home/sessions/{}.json", server.host().replace(':', "_"));
    assert!(std::fs::read_to_string(sandbox.path(&saved)).unwrap().contains("granted"));
    assert_eq!(server.writes(), [""; 0]);
    sandbox.set_env("PWG_PASSWORD", "Wrong-word-1");
    assert_refused(&sandbox.run(&["login"]), &["“Authentication failed”"]);
}

#[test]
fn a_real_openid_provider_gets_its_login_and_its_consent() {
    for path in ["/", "/?mode=form_post"] {
        let logs = Sandbox::new();
        let mut node = logs.program("node");
        node.current_dir(installed("provider", "")).arg("server.js");
        node.env("WRITES", logs.path("writes")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut servers = Running(node.spawn().unwrap());
        let app = servers.read_line().trim().to_owned();

        let sandbox = configured(&format!("{app}{path}"), json!({}));
        assert!(crawl(&sandbox, &app, CONFIG).holds("Firings of ada"), "{path}");
        let writes = std::fs::read_to_string(logs.path("writes")).unwrap();
        assert_eq!(writes, format!("login ada {PASSWORD}\nconsent\n"));
    }
}
