//! Browsers that a person uses too. A second CDP client gives the person's input.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message};

use super::Yard;
use crate::support::{Running, wait_for};

/// A Chromium that pwg did not start.
struct Person {
    browser: Running,
    port: String,
}

impl Person {
    fn at(yard: &Yard, path: &str) -> Self {
        let program = std::env::var("PWG_BROWSER").unwrap_or_else(|_| "chromium".to_owned());
        let mut command = yard.sandbox.program(program);
        command.args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--remote-debugging-port=0",
            "--no-first-run",
        ]);
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--password-store=basic",
        ]);
        command
            .arg(format!("--user-data-dir={}", yard.sandbox.path("profile").display()))
            .arg(yard.site.url(path));
        let browser = Running(
            command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        );
        let port = wait_for("the debugging port", || {
            let written =
                std::fs::read_to_string(yard.sandbox.path("profile/DevToolsActivePort")).ok()?;
            Some(written.split_once('\n')?.0.to_owned())
        });
        Self { browser, port }
    }

    /// Sends a command to the tab that has a title.
    fn send(&self, title: &str, method: &str, params: Value) -> Value {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let socket = wait_for(title, || {
            let listed = agent
                .get(format!("http://127.0.0.1:{}/json/list", self.port))
                .call()
                .ok()?
                .body_mut()
                .read_to_vec()
                .ok()?;
            let tabs: Vec<Value> = serde_json::from_slice(&listed).ok()?;
            let tab = tabs
                .into_iter()
                .find(|tab| tab["title"].as_str().is_some_and(|own| own.starts_with(title)))?;
            Some(tab["webSocketDebuggerUrl"].as_str()?.to_owned())
        });
        let mut socket = tungstenite::connect(socket).unwrap().0;
        socket
            .send(Message::text(json!({"id": 1, "method": method, "params": params}).to_string()))
            .unwrap();
        // A tab that closes may not answer.
        let answer = socket.read().map(Message::into_data).unwrap_or_default();
        serde_json::from_slice::<Value>(&answer).unwrap_or_default()["result"].take()
    }

    fn click(&self, title: &str, text: &str) {
        let script = format!(
            "[...document.querySelectorAll('a, button, input')].find((el) => (el.textContent || el.name) === '{text}').getBoundingClientRect().toJSON()"
        );
        let found = wait_for(text, || {
            let answer = self.send(
                title,
                "Runtime.evaluate",
                json!({"expression": script, "returnByValue": true}),
            );
            ["x", "y"]
                .into_iter()
                .map(|side| answer["result"]["value"][side].as_f64())
                .collect::<Option<Vec<_>>>()
        });
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": found[0] + 5.0, "y": found[1] + 5.0, "button": "left", "clickCount": 1});
            self.send(title, "Input.dispatchMouseEvent", event);
        }
    }
}

impl Drop for Person {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.browser.0), Signal::KILL);
    }
}

fn writes_reach(yard: &Yard, count: usize) {
    wait_for("the person's write", || (yard.site.writes().len() >= count).then_some(()));
}

#[test]
fn an_attached_browser_is_guarded_only_during_pwg_s_actions_and_stays_open() {
    let yard = Yard::new();
    let person = Person::at(&yard, "/sign-in.html");
    let yard = yard.start("/", &format!("--attach {}", person.port));
    assert_eq!(yard.json("page click --text Launch")["blocked"], json!(["POST /launch"]));
    assert_eq!(yard.site.writes(), [""; 0]);
    person.click("Sign in", "Sign in");
    writes_reach(&yard, 1);
    person.click("Yard", "Launch");
    writes_reach(&yard, 2);
    assert_eq!(yard.json("page tabs")["tabs"].as_array().unwrap().len(), 1);
    yard.ok("session stop");
    person.click("Yard", "Launch");
    writes_reach(&yard, 3);
    assert_eq!(yard.site.writes(), ["POST /sign-in", "POST /launch", "POST /launch"]);
}

#[test]
fn record_adds_where_a_person_goes() {
    let yard = Yard::new();
    let person = Person::at(&yard, "/tides.html");
    let mut command =
        yard.sandbox.command(&["record", &yard.site.url("/"), "--attach", &person.port]);
    let mut record = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    assert!(record.read_line().ends_with(" Yard\n"));
    person.click("Yard", "New order");
    person.click("New order", "customer");
    person.send("New order", "Input.insertText", json!({"text": "Ada"}));
    person.click("New order", "Place order");
    person.click("Order placed", "Schedule delivery");
    kill_process(Pid::from_child(&record.0), Signal::INT).unwrap();
    assert!(record.0.wait().unwrap().success());
    let shown = &yard.json("states show 'Schedule delivery dialog'")["states"][0];
    assert_eq!(
        shown["route"],
        json!([
            "Click “New order”",
            "Click “Place order”, which writes",
            "Click “Schedule delivery”"
        ])
    );
    assert_eq!(shown["tags"], json!(["dialog", "form", "by-person"]));
}

#[test]
fn a_headed_session_guards_its_actions() {
    let mut yard = Yard::new();
    let _screen = crate::crawl::desktop::display(&mut yard.sandbox);
    let yard = yard.start("/", "--headed");
    assert_eq!(yard.json("page click --text Launch")["blocked"], json!(["POST /launch"]));
    yard.says("page click --text 'Tides in a new tab'", "Tide tables | Boatworks <");
    yard.says("page click --text Done", "Tab 2 closed");
    yard.says("page screenshot --marks", "Launch");
    assert_eq!(yard.site.writes(), [""; 0]);
}

#[test]
fn closing_the_last_tab_ends_a_shared_session() {
    let yard = Yard::new();
    let person = Person::at(&yard, "/tides.html");
    let yard = yard.start("/", &format!("--attach {}", person.port));
    person.send("Yard", "Page.close", json!({}));
    wait_for("the session to end", || {
        yard.ok("session status").contains("No session").then_some(())
    });
}
