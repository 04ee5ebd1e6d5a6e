//! Filling custom fields, judged by what the server receives. The widgets of `libraries.html` in
//! `fixtures/widgets` are the real ones from npm.

use serde_json::{Value, json};

use crate::support::{Reply, Sandbox, Server, widget_file};

struct Boatyard {
    sandbox: Sandbox,
    server: Server,
}

impl Boatyard {
    fn new() -> Self {
        let server = Server::new(|request| {
            if request.method == "POST" {
                return Some(Reply::html("<title>Saved</title><h1>Saved</h1>"));
            }
            widget_file(request)
        });
        Self { sandbox: Sandbox::new(), server }
    }

    /// Crawls the start page and one form.
    fn crawled(page: &str) -> Self {
        let yard = Self::new();
        let (url, include) = (yard.server.url("/"), format!("--include=/{page}"));
        yard.sandbox.run(&["crawl", &url, &include, "--interaction-depth=0", "--quiet"]).success();
        yard
    }

    fn labels(&self, goal: &str) -> Vec<String> {
        let answer = self.sandbox.run(&["howto", goal, "--json"]).json();
        let fields = answer["results"][0]["form"]["fields"].as_array().unwrap();
        fields.iter().map(|field| field["label"].as_str().unwrap().to_owned()).collect()
    }

    fn perform(&self, goal: &str, values: &[&str]) -> Value {
        let values: Vec<_> = values.iter().map(|value| format!("--set={value}")).collect();
        let mut line = vec!["perform", goal, "--json", "--allow-submit"];
        line.extend(values.iter().map(String::as_str));
        self.sandbox.run(&line).json()
    }

    /// Runs a flow that goes to a page and takes some steps there.
    fn run_flow(&self, page: &str, steps: &[Value]) -> Value {
        let goto = json!({"op": "goto", "url": self.server.url(page)});
        let flow = json!({
            "name": "boatyard", "host": self.server.host(), "capabilities": {"allow_submit": true},
            "steps": ([&[goto], steps].concat()),
        });
        self.sandbox.write("flow.json", flow.to_string());
        self.sandbox.run(&["flow", "run", "flow.json", "--allow-submit", "--json"]).json()
    }

    /// Asserts that one form was sent, and that it had these values under their names and no others.
    #[track_caller]
    fn assert_received(&self, expected: &[(&str, &str)]) {
        let mut posts = self.server.requests();
        posts.retain(|request| request.method == "POST");
        assert_eq!(posts.len(), 1, "{posts:?}");
        let sent: Vec<_> = url::form_urlencoded::parse(posts[0].body.as_bytes()).collect();
        let sent = sent.iter().map(|(name, value)| (name.as_ref(), value.as_ref()));
        let is_expected = |(name, _): &(&str, &str)| expected.iter().any(|one| one.0 == *name);
        assert_eq!(sent.filter(is_expected).collect::<Vec<_>>(), expected);
    }

    /// Runs `pwg page VERB --text LABEL VALUE` in the live session.
    fn act(&self, verb: &str, label: &str, value: &str) -> Value {
        self.sandbox.run(&["page", verb, "--text", label, value, "--json"]).json()
    }

    #[track_caller]
    fn assert_refused(&self, verb: &str, label: &str, value: &str, cause: &str) {
        let reply = self.act(verb, label, value);
        let error = reply["error"].as_str().unwrap_or_default();
        assert!(error.contains(cause), "{label}={value}: {reply:#}");
        self.sandbox.run(&["page", "press", "Escape"]).success();
    }
}

impl Drop for Boatyard {
    fn drop(&mut self) {
        self.sandbox.run(&["session", "stop", "--all"]);
    }
}

fn fill(label: &str, value: &str) -> Value {
    json!({"op": "fill", "label": label, "value": value})
}

#[test]
fn the_widgets_of_real_libraries_are_named_and_filled() {
    let yard = Boatyard::crawled("libraries.html");
    let values = [
        "Notes=Leaks <aft>",
        "Berth=south quay",
        "Services=Water,Fuel",
        "Hull=Steel",
        "Home port=Oslo",
        "Owner=Ada Marsh",
        "Arrival=2032-03-15",
        "Departure=2029-11-30",
        "Lift=2030-01-12 14:30",
        "Survey=2030-03-02",
        "Built=1987-06-05",
        "Phone=5551234567",
    ];
    assert_eq!(yard.labels("add a booking"), values.map(|one| one.split_once('=').unwrap().0));
    let done = yard.perform("add a booking", &values);
    assert_eq!((&done["submitted"], &done["warnings"]), (&json!(true), &json!([])), "{done:#}");
    yard.assert_received(&[
        ("notes", "<p>Leaks &lt;aft&gt;</p>"),
        ("berth", "s"),
        ("services", "w"),
        ("services", "f"),
        ("hull", "s"),
        ("hull_heard", "Steel"),
        ("port", "7"),
        ("owner_id", "1"),
        ("arrival", "2032-03-15"),
        ("departure", "2029-11-30"),
        ("lift", "2030-01-12 14:30"),
        ("survey", "02.03.2030"),
        ("built", "06/05/1987"),
        ("phone", "(555) 123-4567"),
    ]);
}

#[test]
fn handmade_widgets_are_filled_and_a_value_that_is_reset_is_not_sent() {
    let yard = Boatyard::crawled("handmade.html");
    let labels = yard.labels("add a repair");
    assert_eq!(labels[..4], ["Title", "Trades", "Foreman", "Supplier"]);
    assert_eq!(labels.last().unwrap(), "Attach photo");

    let reset = yard.perform("add a repair", &["Town=Visby", "Country=Sweden"]);
    assert!(reset["error"].as_str().unwrap().contains("Check “Town”"), "{reset:#}");
    assert_eq!(reset["submitted"], false);

    let values = [
        "Title=Leak",
        "Trades=Paint, Engine",
        "Foreman=Ines",
        "Supplier=Tar & Twine",
        "Sort code=123456",
        "Country=Sweden",
        "Town=Visby",
        "Due=2027-10-31",
    ];
    let done = yard.perform("add a repair", &values);
    assert_eq!(done["submitted"], true, "{done:#}");
    yard.assert_received(&[
        ("title", "Leak"),
        ("trade_ids", "2,3"),
        ("foreman", "5"),
        ("vendor", "11"),
        ("digits", "123456"),
        ("town", "Visby"),
        ("due", "31/10/2027"),
    ]);
}

#[test]
fn a_flow_sends_a_form_only_while_its_values_hold() {
    let yard = Boatyard::new();
    let save = json!({"op": "click", "text": "Save repair"});
    let steps = [fill("Foreman", "Ines"), fill("Town", "Visby"), fill("Country", "Sweden")];
    let run = yard.run_flow("/handmade.html", &[&steps[..], std::slice::from_ref(&save)].concat());
    assert!(run.to_string().contains("was not clicked, as “Town” was not set"), "{run:#}");

    let attach = json!({"op": "click", "text": "Attach photo"});
    let rest = [fill("Town", "Kalmar"), attach, save];
    let run = yard.run_flow("/handmade.html", &[steps, rest].concat());
    assert_eq!(run["status"], "ok", "{run:#}");
    yard.assert_received(&[("foreman", "5"), ("town", "Kalmar")]);
}

#[test]
fn a_live_session_fills_widgets_and_says_why_a_value_did_not_take() {
    let yard = Boatyard::new();
    let url = yard.server.url("/handmade.html");
    yard.sandbox.run(&["session", "start", &url, "--allow-writes"]).success();
    for (verb, label, value, cause) in [
        ("select", "Supplier", "Tar", "it offers “Tar & Twine”, “Tar & Twine Ltd”"),
        ("select", "Price", "1200", "it shows “12.00”"),
        ("select", "Ticket", "5", "did not keep"),
        ("select", "Sort code", "12ab", "did not keep"),
        ("type", "Sort code", "ab", "did not keep"),
        ("type", "Number", "R-2", "read-only"),
        ("select", "Foreman", "Olaf", "did not keep"),
        ("select", "Trades", "Paint, Sails", "no single choice “Sails”"),
    ] {
        yard.assert_refused(verb, label, value, cause);
    }

    yard.act("type", "Town", "Visby");
    let reply = yard.act("select", "Country", "Sweden");
    assert!(reply.to_string().contains("“Town” has lost the value"), "{reply:#}");
    yard.act("type", "Town", "Kalmar");
    yard.act("type", "Ticket", "5");
    let save = yard.sandbox.run(&["page", "click", "--text", "Save repair", "--json"]).json();
    assert_eq!(save["error"], "the form was not sent, as “Ticket” has lost its value");

    yard.sandbox.run(&["page", "open", &yard.server.url("/libraries.html")]).success();
    for (label, value, cause) in [
        ("Owner", "Zed", "no single choice “Zed”"),
        ("Owner", "Bo Lind", "it offers “Bo Lind”, “Bo Lind”"),
        ("Phone", "555", "did not keep"),
        ("Survey", "2 March", "a date in the ISO form"),
        ("Arrival", "2030-01-20", "does not offer that day"),
    ] {
        yard.assert_refused("select", label, value, cause);
    }
    for (verb, label, value) in [
        ("type", "Notes", "Dry"),
        ("select", "Berth", "North quay"),
        ("select", "Owner", "Ada Marshall"),
        ("type", "Survey", "2029-12-24"),
    ] {
        let reply = yard.act(verb, label, value);
        assert_eq!(reply["status"], "ok", "{reply:#}");
    }
    yard.sandbox.run(&["page", "click", "--text", "Save booking"]).success();
    yard.assert_received(&[
        ("notes", "<p>Dry</p>"),
        ("berth", "n"),
        ("owner_id", "2"),
        ("survey", "24.12.2029"),
    ]);
}

#[test]
fn a_section_title_is_no_label_and_a_label_of_two_radio_buttons_is_refused() {
    let yard = Boatyard::crawled("misleading.html");
    assert_eq!(yard.labels("add a survey")[..3], ["findings", "sql", "Skipper"]);
    let done = yard.perform("add a survey", &["Surveyor=Bo Lind"]);
    assert!(done["error"].as_str().unwrap().contains("no single choice"), "{done:#}");
}

#[test]
fn a_near_miss_is_refused_and_a_guessed_click_writes_nothing() {
    let yard = Boatyard::new();
    let url = yard.server.url("/misleading.html");
    yard.sandbox.run(&["session", "start", &url, "--allow-writes"]).success();
    for (label, value, cause) in [
        ("Fee", "12,50", "it shows “1250”"),
        ("Hull", "Started", "did not keep"),
        ("Mast", "Not started", "did not keep"),
        ("Due", "2030-02-03", "could not be turned"),
    ] {
        yard.assert_refused("select", label, value, cause);
    }
    for (label, value) in [("Fee", "1,250"), ("Hull", "Done"), ("Next survey", "2030-02-03")] {
        let reply = yard.act("select", label, value);
        assert_eq!(reply["status"], "ok", "{reply:#}");
    }
    assert_eq!(yard.server.writes(), Vec::<String>::new());
}
