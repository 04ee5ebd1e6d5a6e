//! Apps whose API is on another origin, beside analytics on a third.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::crawl::harness::{link, other_origin, page};
use crate::support::{Reply, Sandbox, Server};

/// A page with one form, whose submit handler a test sets.
struct Studio {
    site: Server,
    /// Both the API and the analytics.
    other: Server,
    handler: Arc<Mutex<String>>,
    sandbox: Sandbox,
}

impl Studio {
    fn crawled() -> Self {
        let other =
            Server::new(|request| {
                let refuses = request.method != "OPTIONS" && request.path.ends_with("/full");
                let reply = Reply::new(if refuses { 507 } else { 200 }, "text/plain", "");
                let allow = ["Origin", "Headers", "Methods"].iter();
                Some(allow.fold(reply, |it, name| {
                    it.header(&format!("Access-Control-Allow-{name}"), "*")
                }))
            });
        let handler = Arc::<Mutex<String>>::default();
        let (shared, origin) = (handler.clone(), other_origin(&other));
        let site = Server::new(move |request| match request.path.as_str() {
            "/" => Some(page("Studio", link("/kiln", "Add kiln"))),
            "/api/search" => Some(Reply::new(200, "application/json", "[]")),
            "/kiln" => Some(page(
                "New kiln",
                format!(
                    "<form><label>Name <input name=n></label><button>Save</button></form>
                    <button type=button onclick='window.onsubmit(event)'>Glaze</button><script>
                    const other = '{origin}', main = document.querySelector('main');
                    const send = (path, init) => fetch(other + path, {{ method: 'POST', ...init }});
                    onsubmit = async (event) => {{
                      event.preventDefault();
                      const form = new FormData(document.forms[0]);
                      {};
                      main.innerHTML = '<h1>Thank you</h1>';
                    }};</script>",
                    shared.lock().unwrap()
                ),
            )),
            _ => None,
        });
        let sandbox = Sandbox::new();
        sandbox.run(&["crawl", &site.url("/"), "--quiet"]).success();
        Self { site, other, handler, sandbox }
    }

    fn submit_with(&self, handler: &str) -> Value {
        handler.clone_into(&mut self.handler.lock().unwrap());
        let flags = ["--set=Name=Bertha", "--allow-submit", "--json", "--render-ms=500"];
        self.sandbox.run(&[&["perform", "add a kiln"], &flags[..]].concat()).json()
    }
}

#[test]
fn a_write_to_an_api_on_another_origin_counts_and_analytics_does_not() {
    let studio = Studio::crawled();
    for handler in [
        "await send('/kilns', { headers: { Authorization: 'Bearer k1' } })",
        "await send('/kilns', { body: JSON.stringify({ name: form.get('n') }) })",
        "await send('/e/full', { body: 'click' }); await send('/kilns', { body: form })",
    ] {
        let done = studio.submit_with(handler);
        assert_eq!([&done["submitted"], &done["warnings"]], [&json!(true), &json!([])], "{done:#}");
    }

    let done = studio.submit_with("await send('/kilns/full', { body: new URLSearchParams(form) })");
    assert_eq!(done["submitted"], false);
    assert!(done["error"].as_str().unwrap().contains("answered the POST with 507"), "{done:#}");

    let done = studio.submit_with(
        "navigator.sendBeacon(other + '/b', form); await send('/e', { body: 'click' });
        await send('/2/api', { headers: { 'X-Api-Key': 'k' }, body: JSON.stringify({ events: [{ n: form.get('n') }] }) });
        await send('/v1/track', { body: form })",
    );
    assert_eq!(done["submitted"], false, "{done:#}");
    let warning = done["warnings"][0].as_str().unwrap();
    assert!(warning.contains("unknown whether") && warning.contains("/v1/track"), "{done:#}");
}

#[test]
fn a_flow_needs_permission_for_a_click_that_writes_to_an_api_on_another_origin() {
    let studio = Studio::crawled();
    let steps =
        json!([{"op": "goto", "url": studio.site.url("/kiln")}, {"op": "click", "text": "Glaze"}]);
    studio.sandbox.write("flow.json", json!({"name": "glaze", "steps": steps}).to_string());
    let run_with = |handler: &str| {
        handler.clone_into(&mut studio.handler.lock().unwrap());
        studio.sandbox.run(&["flow", "run", "flow.json", "--json"]).json()
    };
    assert_eq!(run_with("send('/e', { body: 'click' })")["status"], "ok");
    let run = run_with("send('/kilns/1', { method: 'PATCH' })");
    assert!(run["status"] != "ok" && run.to_string().contains("leads to PATCH"), "{run:#}");
    assert_eq!(studio.other.writes(), [""; 0]);
}

#[test]
fn a_post_that_only_reads_is_not_the_submit() {
    let studio = Studio::crawled();
    let done = studio.submit_with("await fetch('/api/search', { method: 'POST', body: '{}' })");
    assert_eq!(studio.site.writes(), ["POST /api/search"]);
    assert_eq!(done["submitted"], false, "{done}");
}

#[test]
fn a_flow_fails_when_a_button_outside_any_form_is_answered_with_an_error() {
    let studio = Studio::crawled();
    let steps =
        json!([{"op": "goto", "url": studio.site.url("/kiln")}, {"op": "click", "text": "Glaze"}]);
    let flow = json!({"name": "glaze", "capabilities": {"allow_submit": true}, "steps": steps});
    studio.sandbox.write("flow.json", flow.to_string());
    "await send('/kilns/1', { method: 'PATCH' });
    return main.insertAdjacentHTML('beforeend', '<div class=error>Not enough credit</div>')"
        .clone_into(&mut studio.handler.lock().unwrap());
    let run = studio.sandbox.run(&["flow", "run", "flow.json", "--allow-submit", "--json"]).json();
    assert!(run["status"] == "error" && run.to_string().contains("Not enough credit"), "{run:#}");
}
