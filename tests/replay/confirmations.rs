//! Reading the confirmation that a button asks for, and giving it only with permission.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite;

use crate::crawl::harness::{Checks, column, crawl, fixture};
use crate::support::{Reply, Sandbox, Server};

/// The app in `fixtures/confirmations`, and the handshakes and frames with the word "leak" that its
/// sockets have sent.
fn apiary() -> (Server, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("ws://{}", listener.local_addr().unwrap());
    let leaks = Arc::<Mutex<Vec<String>>>::default();
    let heard = leaks.clone();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let heard = heard.clone();
            std::thread::spawn(move || {
                let mut line = [0; 9];
                if stream.peek(&mut line).is_ok() && line == *b"GET /leak" {
                    heard.lock().unwrap().push("a handshake".to_owned());
                }
                let Ok(mut socket) = tungstenite::accept(stream) else { return };
                while let Ok(tungstenite::Message::Text(frame)) = socket.read() {
                    heard.lock().unwrap().push(frame.to_string());
                }
            });
        }
    });
    let server = Server::new(move |request| {
        let file = |name| {
            let text = std::fs::read_to_string(fixture("confirmations").join(name)).unwrap();
            text.replace("$SOCKETS", &origin)
        };
        match request.path.as_str() {
            "/" => Some(Reply::html(file("index.html"))),
            "/worker.js" => Some(Reply::new(200, "text/javascript", file("worker.js"))),
            _ => (request.method == "DELETE").then(|| Reply::html("Done")),
        }
    });
    (server, leaks)
}

#[test]
fn a_confirmation_is_read_without_a_trace_and_given_only_with_permission() {
    let (sandbox, (server, frames)) = (Sandbox::new(), apiary());
    let crawl =
        crawl(&sandbox, &server.url("/"), &["--workers=1", "--allow-request=POST /leak/allowed"]);
    let mut checks = Checks::default();
    let (hive, account) = (crawl.howto("delete Cedar"), crawl.howto("close the account"));
    checks.equal("what confirms", hive["form"]["submitButtons"].clone(), json!(["Delete hive"]));
    checks.equal("the kind of answer", hive["action_kind"].clone(), "action");
    checks.equal("what is asked", column(&account["form"]["fields"], "label"), ["Reason"]);
    checks.equal(
        "the browser's question",
        crawl.control("Purge records")["note"].clone(),
        "Really purge?",
    );
    checks.equal("the form of an error", crawl.control("Wipe frames")["form"].clone(), Value::Null);
    let guide = sandbox.run(&["howto", "delete a hive", "--emit=markdown"]).success().stdout;
    checks.that("the guide confirms", guide.trim_end().ends_with("Click “Delete hive”"), guide);

    let perform = |args: &[&str]| sandbox.run(&[&["perform", "--json"], args].concat()).json();
    let close = ["close the account", "--set=Reason=Moving"];
    for args in
        [&close[..], &["delete a hive", "--on=Birch", "--button=Delete hive"], &["erase the notes"]]
    {
        let done = perform(args);
        checks.that("nothing is sent", done["status"] == "ok" && done["submitted"] == false, done);
    }
    let paths = server.requests().into_iter().map(|request| request.path);
    checks.equal(
        "what leaked",
        Vec::from_iter(paths.filter(|path| path.starts_with("/leak"))),
        json!([]),
    );
    checks.equal("what sockets sent", frames.lock().unwrap().clone(), json!([]));
    checks.equal("what was written", server.writes(), json!([]));

    for args in [&["delete a hive", "--on=Birch"], &close] {
        let done = perform(&[&args[..], &["--allow-submit"]].concat());
        checks.that("it is confirmed", done["status"] == "ok" && done["submitted"] == true, done);
    }
    checks.equal("what was written", server.writes(), ["DELETE /hives/birch", "DELETE /account"]);
    let last = server.requests().into_iter().rfind(|request| request.method == "DELETE");
    checks.equal("the reason", last.map(|request| request.body), "Moving");
}
