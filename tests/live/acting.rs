//! Actions, and the guard around them.

use serde_json::json;

use super::Yard;
use crate::support::{Reply, Server, UtcpClient};

#[test]
fn the_pointer_and_the_keys_are_trusted() {
    let yard = Yard::new().start("/bench.html", "");
    yard.says("page click --text Plane --right", "+ Right, trusted");
    yard.says("page type --text Part keel", "+ Last key l");
    yard.says("page type --text Part son --append", "=\"keelson\"");
    yard.ok("page press Control+a");
    yard.says("page press Shift+x", "=\"X\"");
    yard.says("page type --text Part ''", "textbox \"Part\"]");
    yard.says("page drag --text Plank --to Vice", "+ Dropped, trusted");
    yard.says("page click --text Burn", "\"Burn the offcuts?\", and was declined");
    let plane = &yard.json("page element --text Plane")["facts"]["box"];
    let corner = |side: usize| plane[side].as_i64().unwrap() + 5;
    yard.says(
        &format!("page click --at {},{} --double", corner(0), corner(1)),
        "+ Double, trusted",
    );
    yard.sandbox.write("hull.txt", "lines");
    yard.says("page upload --text 'Attach drawing' hull.txt", "+ Attached hull.txt");

    yard.ok("page click --text Steam");
    yard.ok("page wait --text Bent --seconds 60");
    yard.fails("page wait --text Bent --gone --seconds 0.1", "timeout");
    yard.says("page scroll", "pixels 810 to 1710");
    yard.says("page scroll --down -100", "pixels 710 to 1610");
    yard.ok("page scroll --text 'Far end'");
    yard.says("page screenshot --marks", "Far end");
}

#[test]
fn bad_input_is_refused_by_name() {
    let yard = Yard::new();
    yard.fails("page look", "no_session");
    yard.fails("session start --name ../x", "invalid_args");
    yard.ok(&format!("page open {}", yard.site.url("/order.html")));
    for (line, status, cause) in [
        ("session start", "session_running", "default"),
        ("page open file:///nowhere.html", "invalid_args", "no web URL"),
        ("page click", "invalid_args", "exactly one way"),
        ("page click seven", "invalid_args", "not a ref"),
        ("page click --selector 'a['", "invalid_args", "not a CSS selector"),
        ("page wait --selector 'a['", "invalid_args", "not a CSS selector"),
        ("page click --at 5", "invalid_args", "not a point"),
        ("page click --text Sail", "not_found", "Sail"),
        ("page press Hyper", "invalid_args", "not a key"),
        ("page type --text 'Place order' x", "unusable", "no field"),
        ("page select --text Timber Teak", "unusable", "Larch"),
        ("page check --text Customer", "unusable", "cannot be ticked"),
        ("page upload --text Plans absent.txt", "invalid_args", "absent.txt"),
        ("page wait --seconds 1000", "invalid_args", "90"),
        ("page back", "not_found", "history"),
        ("page tabs 7", "not_found", "tab 7"),
        ("page eval 1", "forbidden", "--allow-eval"),
        ("page network --request 999", "not_found", "999"),
    ] {
        let said = yard.fails(line, status);
        assert!(said.contains(cause), "`{line}`: {said}");
    }
}

#[test]
fn a_guarded_session_writes_nothing() {
    let yard = Yard::new().start("/", "--allow-eval");
    assert_eq!(yard.json("page click --text Launch")["blocked"], json!(["POST /launch"]));
    yard.fails("page click --text 'Delete Petrel'", "forbidden");
    yard.fails("page open /hulls/1/delete", "forbidden");
    assert_eq!(yard.json("page eval 'fetch(`/x`, {method: `PUT`}).catch(() => 7)'")["value"], 7);
    yard.ok("page open /order.html");
    assert_eq!(
        yard.json("page type --text Customer Ada --submit")["blocked"],
        json!(["POST /orders"])
    );
    yard.says("page look", "=\"Ada\"");
    assert_eq!(yard.site.writes(), [""; 0]);
    assert!(!yard.site.requests().iter().any(|request| request.path.contains("delete")));
}

#[test]
fn a_form_is_filled_and_sent_where_writes_are_allowed() {
    let yard = Yard::new().start("/order.html", "--allow-writes");
    yard.sandbox.write("plans.txt", "clinker built");
    let customer = yard.ref_of("textbox \"Customer\"");
    yard.ok(&format!("page type {customer} 'Åsa & co'"));
    yard.says("page select --text Timber larch", "=\"Larch\"");
    yard.ok("page type --text Due 2031-05-04");
    yard.says("page check --text Varnish", "checked");
    yard.says("page check --text Varnish", "Nothing changed");
    yard.ok("page upload --text Plans plans.txt");
    let sent = yard.json("page click --text 'Place order'");
    assert_eq!(sent["requests"], json!(["POST /orders 302", "GET /placed.html 200"]));
    let body =
        yard.site.requests().into_iter().find(|request| request.method == "POST").unwrap().body;
    for part in ["Åsa & co", "Larch", "2031-05-04", "varnish", "clinker built"] {
        assert!(body.contains(part), "{part} is not in {body}");
    }
    // A ref of the last document must not name something else in this one.
    yard.fails(&format!("page click {customer}"), "not_found");
    yard.says("page back", "New order | Boatworks <");
    yard.says("page forward", "Order placed | Boatworks <");
    assert_eq!(yard.json("page reload")["navigated"], true);
}

#[test]
fn a_window_that_a_page_opens_is_a_tab() {
    let yard = Yard::new().start("/", "");
    yard.says("page click --text 'Tides in a new tab'", "Tide tables | Boatworks <");
    yard.says("page click --text Done", "Tab 2 closed");
    yard.ok("page open /order.html --new-tab");
    assert_eq!(
        yard.json("page type --text Customer Ada --submit")["blocked"],
        json!(["POST /orders"])
    );
    yard.says("page tabs 1", "tab *1 \"Yard | Boatworks\"");
    assert_eq!(yard.json("page tabs 3 --close")["tabs"].as_array().unwrap().len(), 1);
    yard.says("page tabs --close", "about:blank");
    yard.ok(&format!("page open {}", yard.site.url("/bench.html")));
    yard.says("page click --text 'Cutting list'", "+ # Cutting list");
    yard.ok("page tabs --close");
    yard.says("page click --text 'Print labels'", &format!("POST {}", yard.site.url("/labels")));
    assert_eq!(yard.site.writes(), [""; 0]);
}

#[test]
fn the_reference_utcp_client_looks_clicks_and_types() {
    let yard = Yard::new();
    let mut client = UtcpClient::by_command(&yard.sandbox, "pwg manual --tools live");
    let ref_of = |look: &serde_json::Value, control: &str| -> u32 {
        let before = look["outline"].as_str().unwrap().split_once(control).unwrap().0;
        before.rsplit('[').next().unwrap().trim().parse().unwrap()
    };
    let opened = client.call("page_act", json!({"action": "open", "url": yard.site.url("/")}));
    assert_eq!(opened["status"], "ok", "{opened}");
    let link = ref_of(&client.call("page_look", json!({})), "link \"New order\"");
    assert_eq!(
        client.call("page_act", json!({"action": "click", "ref": link}))["state"]["label"],
        "New order"
    );
    let field =
        ref_of(&client.call("page_look", json!({"controls": true})), "textbox \"Customer\"");
    let typed =
        client.call("page_act", json!({"action": "type", "ref": field, "value": "-Ada's $HOME"}));
    assert!(typed["appeared"].to_string().contains("-Ada's $HOME"), "{typed}");

    assert_eq!(
        client.call("page_inspect", json!({"view": "find", "query": "timber"}))["items"][0]["role"],
        "select"
    );
    assert_eq!(
        client.call("page_screenshot", json!({"packed": true}))["image"]["mime_type"],
        "image/png"
    );
    assert_eq!(client.call("states", json!({"op": "list"}))["total"], 2);
    assert_eq!(client.call("goto", json!({"state": "Yard"}))["exact"], true);
    assert_eq!(client.call("page_act", json!({"action": "press"}))["status"], "invalid_args");
    for (tool, beyond_trust) in [
        ("session", json!({"op": "start", "session": "other", "allow_writes": true})),
        ("page_act", json!({"action": "click", "text": "Launch", "allow_writes": true})),
        (
            "page_act",
            json!({"action": "upload", "text": "Plans", "files": [yard.sandbox.write("a.txt", "")]}),
        ),
        ("page_act", json!({"action": "eval", "script": "1"})),
        ("page_screenshot", json!({"out": "shot.png"})),
    ] {
        assert_eq!(client.call(tool, beyond_trust)["status"], "forbidden", "{tool}");
    }
    assert_eq!(client.call("session", json!({"op": "stop"}))["sessions"][0]["name"], "default");

    // A session that may write still guards a call that does not ask to.
    yard.ok(&format!("session start {} --allow-writes", yard.site.url("/")));
    let launch = json!({"action": "click", "text": "Launch"});
    assert_eq!(client.call("page_act", launch)["blocked"], json!(["POST /launch"]));
    assert_eq!(yard.site.writes(), [""; 0]);
}

#[test]
fn a_link_that_writes_is_refused_by_every_gesture_and_a_ref_is_for_its_own_tab() {
    let page = "<title>Items</title><h1>Items</h1><a href='/item?id=3' autofocus>Delete item</a><button>Alpha</button>";
    let yard = Yard::on(Server::new(move |_| Some(Reply::html(page)))).start("/", "");
    yard.fails("page drag --text 'Delete item' --to 'Delete item'", "forbidden");
    yard.fails("page press Enter", "forbidden");
    assert!(yard.site.requests().iter().all(|request| !request.path.starts_with("/item")));

    let alpha = || {
        let outline = yard.ok("page look");
        let before = outline.split(" button").next().unwrap();
        before.rsplit('[').next().unwrap().parse::<u32>().unwrap()
    };
    let first = alpha();
    yard.ok("page open /two --new-tab");
    assert!(alpha() > first + 9000);
}

#[test]
fn a_held_write_is_not_sent_from_the_pages_database_by_the_next_page() {
    let (server, frames) = crate::crawl::writes_by_get::outbox(true);
    let yard = Yard::on(server).start("/", "");
    yard.run("page click --text 'High priority'");
    yard.ok(&format!("page open {}", yard.site.url("/board")));
    assert_eq!(*frames.lock().unwrap(), ["hello"]);
}
