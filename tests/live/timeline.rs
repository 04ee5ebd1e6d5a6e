//! A session's timeline: replaying it, exporting it, and the files that a session downloads.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::Yard;
use crate::replay::emit::playwright;
use crate::support::{Reply, Server, UtcpClient};

const PASSWORD: &str = "tide-Table-8841";

/// A name that would end a string or a comment, or be a reference, if it were not quoted.
const ODD_NAME: &str = r#"Ada "*/ `${run.name}` \"#;

const STOCK: &str = r#"<title>Stock</title><h1>Stock</h1>
<table>
<tr><td>Rope 1</td><td><button onclick="said.textContent = 'Picked rope'">Pick</button></td></tr>
<tr><td>Rope 2</td><td><svg width=20 height=20 onclick="said.textContent = 'Marked'"><rect width=20 height=20 /></svg><button onclick="said.textContent = 'Picked &quot;*/ ${x}'">Pick</button></td></tr>
</table>
<p id=said></p>
<a href=/stock.csv>Stock list</a> <a href=/stock.csv target=_blank>Copy</a> <style>.icon::before { content: "\f101" }</style><a href=/order><i class=icon></i> New order</a>
<canvas width=200 height=50 onclick="said.textContent = event.offsetX > 100 ? 'East' : 'West'"></canvas>
<script>document.querySelector('canvas').getContext('2d').fillText('Quay', 140, 12)</script>
<button onclick="Object.assign(document.createElement('a'), {download: 'big.bin',
  href: window.URL.createObjectURL(new Blob(Array(101).fill(new Blob([new Uint8Array(1 << 20)]))))}).click()">Everything</button>
<script>fetch('/api/me?token=abc123', {headers: {Authorization: 'Bearer abc123'}}).then((answer) => answer.json())</script>"#;

const ORDER: &str = r#"<title>Order</title><h1>Your order</h1>
<form method=post action=/orders>
<label>Name <input id=who name=who></label>
<label>Passphrase <input id=code name=code type=password></label>
<label>Size <select id=size name=size><option>Small<option>Large</select></label>
<label><input id=gift name=gift type=checkbox> Gift</label>
<button>Place order</button>
</form>"#;

/// A shop whose stock page can be changed, and whose orders get rising ids.
fn shop() -> (Yard, Arc<Mutex<String>>) {
    let (stock, orders) = (Arc::new(Mutex::new(STOCK.to_owned())), AtomicUsize::new(17));
    let shown = stock.clone();
    let site = Server::new(move |request| {
        Some(match request.path.split('?').next()? {
            "/" => Reply::html(shown.lock().unwrap().clone()),
            "/order" => Reply::html(ORDER),
            "/orders" if request.body.contains("refuse") => Reply::new(500, "text/html", "Sorry"),
            "/orders" => {
                Reply::redirect(&format!("/orders/{}", orders.fetch_add(1, Ordering::SeqCst)))
            }
            "/api/me" => Reply::new(200, "application/json", r#"{"name":"Ada","apiKey":"abc123"}"#),
            "/stock.csv" => Reply::new(200, "text/csv", "rope,2")
                .header("Content-Disposition", "attachment; filename=\"../.stock.csv\""),
            path => Reply::html(format!(
                "<title>Placed</title><h1>Thank you</h1><p>Order {}</p>",
                path.strip_prefix("/orders/")?
            )),
        })
    });
    (Yard::on(site), stock)
}

fn orders(yard: &Yard) -> Vec<String> {
    let posts = yard.site.requests().into_iter().filter(|request| request.method == "POST");
    posts.map(|request| request.body).collect()
}

#[test]
fn a_recording_is_replayed_and_exported_and_writes_only_when_allowed() {
    let (yard, _) = shop();
    let mut yard = yard.start("/", "--allow-writes --no-remember");
    yard.ok("page click --selector 'tr:nth-child(2) button'");
    yard.ok("page click --text 'Stock list'");
    yard.ok("page click --text 'New order'");
    yard.ok(&format!("page type {} '{ODD_NAME}'", yard.ref_of("textbox \"Name\"")));
    yard.ok(&format!("page type --text Passphrase {PASSWORD}"));
    yard.ok("page select --text Size large");
    yard.ok("page check --text Gift");
    yard.ok("page click --text 'Place order'");
    yard.says("session timeline", "2. click button \"Pick\" in \"Rope 2\"");
    yard.says(
        "session timeline",
        "9. click button \"Place order\" → /orders/17 (sends POST /orders)",
    );
    let files = [
        ("timeline", "saved.json"),
        ("flow", "flow.json"),
        ("playwright", "specs/order.spec.mjs"),
        ("har", "log.har"),
    ];
    for (format, file) in files {
        let exported = yard.json(&format!("session export --format {format} --out {file}"));
        assert_eq!((&exported["status"], &exported["omitted"]), (&json!("ok"), &Value::Null));
        let text = yard.sandbox.read(file);
        assert!(!text.contains(PASSWORD) && !text.contains("abc123"), "{text}");
    }

    let har: Value = serde_json::from_str(&yard.sandbox.read("log.har")).unwrap();
    let entry = |part: &str| {
        let mut entries = har["log"]["entries"].as_array().unwrap().iter();
        entries.find(|entry| entry["request"]["url"].as_str().unwrap().contains(part)).unwrap()
    };
    assert_eq!(har["log"]["version"], "1.2");
    assert_eq!(entry("/api/me")["request"]["queryString"][0]["value"], "[masked]");
    assert_eq!(entry("/orders")["response"]["redirectURL"], "/orders/17");
    assert_eq!(entry("/orders")["pageref"], "step_9");

    assert!(yard.fails("session replay", "invalid_args").contains("PWG_INPUT_PASSPHRASE"));
    yard.sandbox.set_env("PWG_INPUT_PASSPHRASE", PASSWORD);
    let stopped = yard.run("session replay");
    assert!(stopped.code == 1 && stopped.stdout.contains("Stopped at step 9"), "{stopped}");
    assert_eq!(orders(&yard).len(), 1);
    let resumed = yard.json("session replay saved.json --from 9 --allow-writes");
    assert_eq!(
        (&resumed["status"], &resumed["sent"]),
        (&json!("ok"), &json!(["POST /orders"])),
        "{resumed}"
    );
    let refused = yard.json("session replay --from 4 --allow-writes --input passphrase=refuse-it");
    assert_eq!((&refused["status"], &refused["at_step"]), (&json!("diverged"), &json!(9)));
    assert!(refused["reason"].as_str().unwrap().contains("POST /orders 500"), "{refused}");
    yard.ok("session stop");

    yard.ok(&format!("flow run flow.json --allow-submit --input passphrase={PASSWORD}"));
    yard.sandbox.set_env("PWG_ALLOW_WRITES", "1");
    assert!(playwright(&yard.sandbox)(&[]).success().stdout.contains("1 passed"));
    let mut sent = orders(&yard);
    sent.remove(2);
    assert_eq!(sent, vec![sent[0].clone(); 4]);
}

#[test]
fn a_replay_follows_a_moved_row_and_says_where_the_site_differs() {
    let (yard, stock) = shop();
    let yard = yard.start("/", "--no-remember");
    yard.ok("page click --selector 'tr:nth-child(2) button'");
    let canvas = &yard.json("page element --selector canvas")["facts"]["box"];
    let (x, y) = (canvas[0].as_i64().unwrap() + 150, canvas[1].as_i64().unwrap() + 9);
    yard.says(&format!("page click --at {x},{y}"), "+ East");
    yard.ok("session export --out saved.json");
    yard.says("session export --format har", r#"{\"name\":\"Ada\",\"apiKey\":\"[masked]\"}"#);

    assert!(yard.fails("session export --format flow", "unusable").contains("step 3"));
    let partial = yard.json("session export --format flow --partial");
    assert!(partial["omitted"][0].as_str().unwrap().contains("cannot click at a point"));

    let replay_with = |old: &str, new: &str| {
        *stock.lock().unwrap() = STOCK.replace(old, new);
        yard.json("session replay")
    };
    let moved =
        replay_with("<table>", "<table><tr><td>Rope 0</td><td><button>Pick</button></td></tr>");
    assert_eq!(moved["status"], "ok", "{moved}");
    let other_row = replay_with("Rope 2", "Rope 3");
    assert_eq!((&other_row["status"], &other_row["at_step"]), (&json!("diverged"), &json!(2)));
    let writing =
        replay_with("<canvas", "<canvas onmousedown=\"fetch('/orders', {method: 'POST'})\"");
    assert!(
        writing["reason"].as_str().unwrap().contains("tries to send POST /orders"),
        "{writing}"
    );
    assert_eq!(yard.site.writes(), [""; 0]);
    let redrawn = replay_with("Quay", "Pier");
    assert!(redrawn["reason"].as_str().unwrap().contains("now shows “Pier”"), "{redrawn}");

    assert!(yard.fails("session replay --allow-writes", "forbidden").contains("may not write"));
    let mut client = UtcpClient::by_command(&yard.sandbox, "pwg manual --tools live");
    let mut tool = |arguments| client.call("session", arguments);
    assert_eq!(tool(json!({"op": "replay", "file": "saved.json"}))["status"], "forbidden");
    let listed = tool(json!({"op": "timeline", "clear": true}));
    assert_eq!(listed["steps"].as_array().unwrap().len(), 3);
    yard.fails("session replay", "not_found");
    yard.sandbox.write(
        "bad.json",
        r#"{"pwg_timeline": 1, "steps": [{"number": 1, "do": {"action": "click", "ref": "3"}}]}"#,
    );
    assert!(yard.fails("session replay bad.json", "invalid_args").contains("step 1 must name"));
    yard.sandbox.write("bad.json", yard.sandbox.read("saved.json").replace("appeared", "apeared"));
    assert!(yard.fails("session replay bad.json", "invalid_args").contains("outcome.apeared"));

    // A shape is known by its drawing's row, and a URL with a mask is not loaded.
    yard.ok("page open /?token=abc123");
    yard.says("page click --selector rect", "+ Marked");
    let shape = &yard.json("session export")["document"];
    assert!(shape.as_str().unwrap().contains("Rope 2"), "{shape}");
    assert!(
        yard.fails("session export --from 2 --format playwright", "unusable").contains("not kept")
    );
    yard.ok("page open /");
    let masked = yard.json("session replay --from 2");
    assert!(masked["reason"].as_str().unwrap().contains("URL was not kept"), "{masked}");

    for (action, name) in [
        ("click --text 'Stock list'", "stock.csv"),
        ("open /stock.csv", "stock (2).csv"),
        ("click --text Copy", "stock (3).csv"),
    ] {
        let saved = yard.json(&format!("page {action}"));
        let path = Path::new(saved["downloads"][0]["path"].as_str().unwrap());
        assert_eq!(path, yard.sandbox.path("home/downloads/default").join(name));
        assert_eq!(std::fs::read(path).unwrap(), b"rope,2");
        assert_eq!(path.parent().unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    yard.says(
        "page click --text Everything",
        "big.bin was not saved, as it is larger than 100 MiB",
    );
}
