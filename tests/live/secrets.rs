//! A sentinel that must appear in no output, store or export.

use std::io::Write;
use std::process::Stdio;

use super::{Yard, boatworks};
use crate::support::{Reply, Server};

/// With characters that URLs, JSON and HTML each escape. [`CORE`] is the same in every spelling.
const SENTINEL: &str = "Zq7sentinel&\"é/x";
const CORE: &str = "zq7sentinel";
const COOKIE: &str = "zq7sentinel-cookie-0451";

/// A site that shows what it was sent at its login in every way that it can.
fn careless() -> Server {
    Server::new(|request| {
        if request.path != "/sign-in" && request.header("Cookie").is_none() {
            return boatworks(request);
        }
        let page = format!(
            r#"<title>Account</title><h1>Account</h1><p id=said></p><a id=link>Profile</a><input aria-label=Hint id=hint>
            <p>Mail ada@example.test about card 4111 1111 1111 1111.</p><script>
            const word = {word}; document.title += " of " + word; hint.value = word; link.href = "/tides.html?w=" + encodeURIComponent(word);
            said.append("Your word is " + word.slice(0, 5), Object.assign(document.createElement("b"), {{ textContent: word.slice(5) }}));
            console.error("word", {{ word }}, document.cookie); localStorage.setItem("note", JSON.stringify({{ word }}));
            fetch("/stock.json?w=" + encodeURIComponent(word), {{ headers: {{ Authorization: "Bearer zq7sentinel-bearer", "X-Word": btoa(document.cookie.slice(6)) }} }});
            </script>"#,
            word = serde_json::json!(SENTINEL)
        );
        match request.path.as_str() {
            "/sign-in" => {
                Some(Reply::redirect("/account").header("Set-Cookie", &format!("visit={COOKIE}")))
            }
            "/account" => Some(Reply::html(page)),
            _ => boatworks(request),
        }
    })
}

fn register(yard: &Yard, origin: &str) -> String {
    let mut command = yard.sandbox.command(&["secret", "set", "word", "--origin", origin]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    writeln!(child.stdin.take().unwrap(), "{SENTINEL}").unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

#[track_caller]
fn assert_clean(what: &str, content: &[u8]) {
    let text = String::from_utf8_lossy(content).to_lowercase();
    assert!(
        !text.contains(CORE),
        "the sentinel is in {what}:\n{}",
        text.chars().take(3000).collect::<String>()
    );
}

fn assert_folder_clean(folder: &std::path::Path) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_folder_clean(&path);
        } else if path.is_file() {
            assert_clean(&path.display().to_string(), &std::fs::read(&path).unwrap());
        }
    }
}

const VIEWS: &[&str] = &[
    "page look --urls",
    "page look --layout",
    "page text",
    "page tree",
    "page find hint",
    "page element --selector input",
    "page network",
    "page console",
    "page storage",
    "page screenshot --marks",
    "page tabs",
    "session status",
];

fn assert_views_clean(yard: &Yard) {
    let requests = yard.json("page network")["items"].clone();
    let each = requests
        .as_array()
        .unwrap()
        .iter()
        .map(|one| format!("page network --request {}", one["number"]));
    for line in VIEWS.iter().map(|line| (*line).to_owned()).chain(each) {
        assert_clean(&line, yard.ok(&line).as_bytes());
    }
}

#[test]
fn a_registered_secret_signs_in_and_appears_nowhere() {
    let mut yard = Yard::on(careless());
    let _keyring = crate::crawl::desktop::keyring(&mut yard.sandbox, "other", "other", "other");
    assert!(register(&yard, &yard.site.url("/")).contains("(keyring)"));
    let yard = yard.start("/sign-in.html", "--allow-eval");
    yard.says("page type --text Password --secret word", "=\"•••\"");
    let signed_in = yard.ok("page click --text 'Sign in'");
    assert!(signed_in.contains("Your word is [secret:word]"), "{signed_in}");
    assert_clean("the click's result", signed_in.as_bytes());
    let sent = yard.site.requests().into_iter().find(|request| request.method == "POST").unwrap();
    // The form's page names no encoding, so this is Windows-1252.
    assert_eq!(sent.body, "user=&p=Zq7sentinel%26%22%E9%2Fx");
    assert_views_clean(&yard);
    assert_clean(
        "a script's result",
        yard.ok("page eval '[document.cookie, document.title]'").as_bytes(),
    );

    let said = yard.json("page text 'Your word'")["items"][0]["box"].clone();
    let [left, top, width, height] = [0, 1, 2, 3].map(|side| said[side].as_u64().unwrap() as u32);
    yard.ok("page screenshot");
    let picture = image::open(yard.sandbox.path("screenshot.png")).unwrap().into_rgb8();
    let mut dots = (left..left + width).flat_map(|x| (top..top + height).map(move |y| (x, y)));
    assert!(width > 100 && dots.all(|(x, y)| picture.get_pixel(x, y).0 == [0; 3]));

    yard.ok("page click --text Profile");
    yard.ok("secret mask emails,cards");
    yard.ok("session stop");
    let crawled = yard.run(&format!(
        "crawl {} --header 'Cookie: a=b' --workers 1 --out crawled",
        yard.site.url("/account")
    ));
    assert_clean("the crawl's output", crawled.success().to_string().as_bytes());
    for format in ["json", "ttl", "html"] {
        yard.ok(&format!("export --out export.{format}"));
    }
    let exported = yard.sandbox.read("export.ttl");
    assert!(
        exported.contains("[secret:word]") && exported.contains("Mail [email] about card [card].")
    );
    assert_folder_clean(&yard.sandbox.path(""));
}

#[test]
fn a_secret_is_typed_only_on_its_own_origin() {
    let (yard, elsewhere) = (Yard::new(), Server::new(boatworks));
    assert!(register(&yard, &elsewhere.url("/")).contains("(file)"));
    let yard = yard.start("/sign-in.html", "");
    assert!(
        yard.fails("page type --text Password --secret word", "secret_error")
            .contains("belongs to")
    );
    assert!(
        yard.fails("page type --text Password --secret other", "secret_error")
            .contains("no secret is called")
    );
    yard.says("page look", "password \"Password\"]");
    yard.ok("secret remove word");
    assert_folder_clean(&yard.sandbox.path(""));
}

#[test]
fn passwords_cookies_and_credential_headers_are_masked_unasked() {
    let yard = Yard::on(careless()).start("/sign-in.html", "--allow-writes");
    yard.ok(&format!("page type --text Password '{SENTINEL}'"));
    yard.says("page click --text Reveal", "=\"•••\"");
    assert_views_clean(&yard);
    yard.says("page click --text 'Sign in'", "Your word is [masked]");
    assert_views_clean(&yard);
    assert_folder_clean(&yard.sandbox.path("home"));
}

#[test]
fn credentials_in_links_cookies_and_logs_and_parts_of_a_secret_stay_hidden() {
    let site = Server::new(|_| {
        let page = "<title>Keys</title><h1>Keys</h1><p id=said></p><a href='/feed?access_token=zq7sentinel1'>Feed</a>
            <label>Key <input></label><script>said.append('Debug ', document.cookie);
            console.log('Authorization: Bearer zq7sentinel2'); localStorage.kept = '{\"token\":{\"value\":\"zq7sentinel3\"}}'</script>";
        Some(Reply::html(page).header("Set-Cookie", "sid=zq7sentinel4"))
    });
    let yard = Yard::on(site);
    register(&yard, &yard.site.url(""));
    let yard = yard.start("/", "");
    let calls = [
        "type --text Key --secret word",
        "press Backspace",
        "look --urls",
        "console",
        "storage",
        "click --text Feed",
    ];
    for call in calls {
        assert_clean(call, yard.ok(&format!("page {call}")).as_bytes());
    }
    yard.ok("session stop");
    assert_clean("the graph", yard.ok("export --format nquads").as_bytes());
}
