//! Browsing grows the graph, and `goto` walks it.

use serde_json::json;

use super::Yard;

fn crawl(yard: &Yard) {
    yard.ok(&format!("crawl {} --workers 2 --exclude '*/bench.html'", yard.site.url("/")));
}

#[test]
fn a_route_behind_a_submit_outlasts_a_crawl_and_is_walked_without_its_write() {
    let yard = Yard::new();
    crawl(&yard);
    assert_eq!(yard.json("howto 'schedule a delivery'")["status"], "no_match");

    let yard = yard.start("/", "--allow-writes");
    let dialog = yard.json("page click --selector '#hulls button'")["state"].clone();
    assert_eq!((&dialog["label"], &dialog["new"]), (&json!("Rename hull dialog"), &json!(false)));
    assert_eq!(yard.json("page press Escape")["state"]["label"], "Yard");
    yard.ok("page click --text 'New order'");
    yard.says("page type --text Customer Ada --submit", "new state");
    yard.says("page click --text 'Schedule delivery'", "new state");
    yard.ok("session stop");
    crawl(&yard);

    let answer = &yard.json("howto 'schedule a delivery'")["results"][0];
    let steps = answer["steps"].to_string();
    assert!(steps.contains("Place order") && steps.contains("Schedule delivery"), "{answer:#}");
    assert!(answer["form"].to_string().contains("Harbour"), "{answer:#}");

    let yard = yard.start("/tides.html", "--allow-writes");
    insta::assert_snapshot!(yard.transcript(&[
        "states map",
        "states list --tag by-agent",
        "states search harbour",
        "states pin 'Schedule delivery dialog' delivery --tag logistics",
        "states show /placed.html",
        "goto delivery --dry-run",
        "goto delivery --mode strict",
        "goto delivery",
        "goto 'hull renaming'",
        "goto 'hull renaming' --mode fuzzy",
        "goto 'Tide tables' --mode strict",
    ]));
    assert_eq!(yard.site.writes(), ["POST /orders"]);
}

#[test]
fn a_recorded_write_is_made_again_only_when_asked_for() {
    let form =
        "<title>Gate</title><form method=post action=/open><button>Open the gate</button></form>";
    let site = crate::support::Server::new(move |request| match request.method.as_str() {
        "POST" => Some(crate::support::Reply::redirect("/tides.html")),
        _ if request.path == "/" => Some(crate::support::Reply::html(form)),
        _ => super::boatworks(request),
    });
    let yard = Yard::on(site).start("/", "--allow-writes");
    yard.ok("page click --text 'Open the gate'");
    yard.ok("goto Gate");
    assert_eq!(yard.json("goto 'Tide tables' --mode strict")["status"], "stopped");
    assert_eq!(yard.site.writes().len(), 1);
    assert_eq!(yard.json("goto 'Tide tables' --mode strict --allow-writes")["exact"], true);
    assert_eq!(yard.site.writes().len(), 2);
    yard.ok("session stop");
    yard.start("/", "").fails("goto 'Tide tables' --allow-writes", "forbidden");
}

#[test]
fn a_session_can_leave_the_graph_alone() {
    let yard = Yard::new().start("/", "--no-remember");
    assert_eq!(yard.json("page click --text 'New order'")["state"], json!(null));
    yard.fails("states list", "not_found");
}
