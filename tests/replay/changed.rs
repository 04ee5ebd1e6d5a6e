//! Routes through an app that has changed since its crawl.

use serde_json::json;

use super::{Depot, steps};

const REPORTS: &str = "<a href=\"/reports.html\">Reports</a>";
const ORDERS: &str = "<a href=\"/order.html\">New order</a>";
const ADD: &str = "<button type=\"button\" onclick=\"document.querySelector('dialog').showModal()\">Add customer</button>";

#[test]
fn renamed_controls_and_a_moved_page_are_followed_and_the_graph_is_mended() {
    let depot = Depot::crawled();
    depot.edit(">Customers</a>", ">Clients</a>");
    depot.edit(">Add customer<", ">Add a new customer<");
    let done = depot.perform("add a customer", &[]);
    assert_eq!(
        steps(&done)[1..3],
        ["ok Click “Customers” in “Depot” by href", "ok Click “Add customer” by selector"]
    );
    assert_eq!((&done["repaired"], &done["url_fallback"]), (&json!(true), &json!(false)));
    let again = depot.perform("add a customer", &[]);
    assert_eq!(
        steps(&again)[1..3],
        ["ok Click “Clients” in “Depot”", "ok Click “Add a new customer”"]
    );

    depot.edit("\"/order.html\"", "\"/v2/order.html\"");
    assert_eq!(depot.perform("new order", &[])["repaired"], true);
    assert_eq!(depot.howto("new order")["opens_at"], depot.server.url("/v2/order.html"));
}

#[test]
fn a_link_that_shows_its_page_in_a_dialog_has_arrived() {
    let depot = Depot::crawled();
    let modal = "<dialog id=modal></dialog><a href=/order.html onclick='fetch(href)
        .then((page) => page.text()).then((html) => { modal.innerHTML = html; modal.showModal() });
        return false'>New order</a>";
    depot.edit(ORDERS, modal);
    let done = depot.perform("new order", &[]);
    assert_eq!(steps(&done)[1], "ok Click “New order”", "{done:#}");
}

#[test]
fn a_broken_edge_is_gone_round_and_then_avoided() {
    let depot = Depot::crawled();
    depot.edit(REPORTS, "<a href=\"/customers.html\">Reports</a>");
    let done = depot.perform("download the stock report", &[]);
    let detour = [
        "ok Click “Help” in “Depot”",
        "ok Click “Monthly figures”",
        "ok Click “Download stock report”",
    ];
    assert_eq!(steps(&done)[1..3], ["skipped Click “Reports” in “Depot”", "ok Go back"]);
    assert_eq!(steps(&done)[3..], detour);
    assert_eq!(steps(&depot.perform("download the stock report", &[]))[1..], detour);
}

#[test]
fn a_control_that_moved_into_a_menu_is_found_nearby() {
    let depot = Depot::crawled();
    let menu = "<button aria-haspopup=menu onclick='this.nextSibling.hidden=false'>More</button>";
    depot.edit(ORDERS, &format!("{menu}<span hidden>{ORDERS}</span>"));
    let done = depot.perform("new order", &[]);
    let way = ["ok Click “More” in “Depot”", "ok Click “New order”"];
    assert_eq!(steps(&done)[2..4], way, "{done:#}");
    assert_eq!((&done["repaired"], &done["url_fallback"]), (&json!(true), &json!(false)));
    assert_eq!(steps(&depot.perform("new order", &[]))[1..3], way);
}

#[test]
fn a_url_is_the_last_resort_and_is_reported() {
    let depot = Depot::crawled();
    depot.edit(ORDERS, "");
    let done = depot.perform("new order", &[]);
    assert_eq!(steps(&done)[1..3], ["skipped Click “New order”", "ok Go to /order.html by url"]);
    assert_eq!((&done["arrived"], &done["url_fallback"]), (&json!(true), &json!(true)));
}

#[test]
fn it_stops_rather_than_click_what_took_a_controls_place() {
    let depot = Depot::crawled();
    let twin =
        |region| format!("<h2>{region}</h2><p>{}</p>", ADD.replace("<button", "<button data-twin"));
    depot.edit(
        ADD,
        &format!(
            "<button onclick=\"location='/logout'\">Sign out</button></p>{}{}",
            twin("North"),
            twin("South")
        ),
    );
    let done = depot.perform("add a customer", &["--set=Email=a@b.test", "--allow-submit"]);
    assert_eq!(
        steps(&done)[2..],
        ["error Click “Add customer”", "aborted Fill “Email”", "aborted Submit with “Save”"]
    );
    assert!(done["error"].as_str().unwrap().contains("2 controls have its name"), "{done:#}");
    assert!(std::fs::read(done["screenshot"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
    assert!(depot.server.requests().iter().all(|request| request.path != "/logout"));
    assert_eq!((&done["arrived"], depot.server.writes()), (&json!(false), vec![]));
}

#[test]
fn a_like_dialog_and_a_link_that_now_writes_are_not_taken() {
    let depot = Depot::crawled();
    depot.edit("Add customer", "Add supplier");
    depot.edit("New customer", "New supplier");
    let done = depot.perform("add a customer", &["--set=Email=a@b.test", "--allow-submit"]);
    assert!(
        done["error"].as_str().unwrap().contains("what opened is not “New customer”"),
        "{done:#}"
    );
    assert_eq!((&done["repaired"], depot.server.writes()), (&json!(false), vec![]));

    depot.edit("href=\"/order.html\"", "target=_blank href=\"/orders/delete?id=1\"");
    depot.perform("new order", &[]);
    assert!(depot.server.requests().iter().all(|request| !request.path.contains("delete")));
}

#[test]
fn a_view_that_the_guard_starves_is_loaded_by_its_url_and_says_so() {
    let depot = Depot::crawled();
    depot.edit(
        ORDERS,
        &ORDERS.replace("<a", "<a onclick=\"fetch('/view', {method: 'POST'}); return false\""),
    );
    let done = depot.perform("new order", &[]);
    assert_eq!(steps(&done)[1..3], ["skipped Click “New order”", "ok Go to /order.html by url"]);
    assert!(done["steps"][1]["reason"].as_str().unwrap().contains("the guard stopped POST /view"));
    assert_eq!(depot.server.writes(), [""; 0]);
}
