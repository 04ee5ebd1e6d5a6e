//! One-time codes from a stored seed.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::SystemTime;

use serde_json::json;
use totp_rs::{Algorithm, Secret, TOTP};

use super::harness::{assert_refused, crawl, link, page, places_holding};
use super::login_steps::{CONFIG, NAME, WORD, configured, form};
use crate::support::{Reply, Server};

const SEED: &str = "MNSWYYLEN5XC2Z3M";
const ONE_FIELD: &str = "<label>Verification code <input name=c></label>";

/// An app that asks for a code on this screen after the password, and takes each code once.
fn app(period: u64, title: &'static str, screen: String) -> Server {
    let seed = Secret::Encoded(SEED.to_owned()).to_bytes().unwrap();
    let (totp, used) =
        (TOTP::new_unchecked(Algorithm::SHA1, 6, 4, period, seed), Mutex::new(HashSet::new()));
    Server::new(move |request| {
        let code: String = request.body.matches(char::is_numeric).collect();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
        Some(match (request.path.as_str(), request.header("Cookie")) {
            ("/door", _) => page("Sign in", form("/ask", &format!("{NAME}{WORD}"), "Sign in")),
            ("/ask", _) => page(title, &screen),
            ("/check", _)
                if totp.check(&code, now) && used.lock().unwrap().insert(code.clone()) =>
            {
                Reply::redirect("/").header("Set-Cookie", "sid=1")
            }
            ("/check", _) => page(title, format!("<p>{code} is invalid.</p>{screen}")),
            ("/", Some(_)) => {
                page("Studio", format!("<p>Your key is {SEED}.</p>") + &link("/logout", "Sign out"))
            }
            ("/", None) => Reply::redirect("/door"),
            _ => return None,
        })
    })
}

#[test]
fn each_login_gives_a_new_code_and_the_seed_is_kept_nowhere() {
    let server = app(5, "Confirm", form("/check", ONE_FIELD, "Verify"));
    let mut sandbox = configured(&server.url("/door"), json!({}));
    sandbox.set_env("PWG_TOTP_SEED", format!("otpauth://totp/Studio:ada?secret={SEED}&period=5"));
    sandbox.run(&["login"]).success();
    sandbox.run(&["login"]).success();
    let crawl = crawl(&sandbox, &server.url("/"), CONFIG);
    assert!(crawl.holds("Your key is"));
    assert_eq!(places_holding(&crawl, SEED), [""; 0]);
    assert_eq!(server.writes(), ["POST /ask", "POST /check"].repeat(3));
}

#[test]
#[cfg(target_os = "linux")]
fn a_seed_from_the_keyring_fills_a_box_for_each_digit_that_sends_itself() {
    let script = "<script>oninput = ({ target }) => target.nextSibling.maxLength ? target.nextSibling.focus() : target.form.submit()</script>";
    let server = app(
        30,
        "Almost there",
        form("/check", &"<input name=d maxlength=1>".repeat(6), "Go") + script,
    );
    let mut sandbox = configured(&server.url("/door"), json!({"keyringService": "studio"}));
    let _keyring =
        super::desktop::keyring(&mut sandbox, "studio", "ada:totp", "mnsw yyle n5xc 2z3m");
    sandbox.run(&["login"]).success();
    assert_eq!(server.writes(), ["POST /ask", "POST /check"]);
}

#[test]
fn a_wrong_code_is_tried_once_and_none_goes_where_another_kind_is_wanted() {
    let screen = form("/check", ONE_FIELD, "Verify");
    let by_mail = "<p>We sent it to your address.</p>".to_owned()
        + &form("/check", "<label>Code <input name=c></label>", "Go");
    for (title, screen, cause, writes) in [
        (
            "Confirm",
            screen.clone(),
            "still asks for a one-time code, and says “[masked] is invalid.”",
            2,
        ),
        ("Confirm", by_mail, "second factor", 1),
        ("Set up two-factor authentication", screen, "second factor", 1),
    ] {
        let server = app(30, title, screen);
        let mut sandbox = configured(&server.url("/door"), json!({}));
        sandbox.set_env("PWG_TOTP_SEED", "A".repeat(16));
        assert_refused(&sandbox.run(&["login"]), &[cause]);
        assert_eq!(server.writes().len(), writes, "{cause}");
    }
}

#[test]
fn a_bad_seed_or_one_in_the_config_is_refused_before_any_request() {
    let server = Server::new(|_| None);
    let mut sandbox = configured(&server.url("/door"), json!({}));
    sandbox.set_env("PWG_TOTP_SEED", "MNSWYYLEN5XC2Z31");
    let output = sandbox.run(&["login"]);
    assert_refused(&output, &["PWG_TOTP_SEED", "base32"]);
    assert!(!output.to_string().contains("MNSW"), "{output}");
    let sandbox = configured(&server.url("/door"), json!({"totpSecret": SEED}));
    assert_refused(&sandbox.run(&["login"]), &["holds a seed", "PWG_TOTP_SEED"]);
    assert!(server.requests().is_empty());
}
