//! Filling, submitting, uploading and downloading, and what keeps each from happening unasked.

use serde_json::json;

use super::{Depot, steps};
use crate::crawl::running::Held;
use crate::support::wait_for;

const ORDER: &[&str] = &[
    "--set=item's \"NAME\" $(x):=Rope & tackle",
    "--set=Size=large",
    "--set=Gift=yes",
    "--set=Insured=no",
    "--set=Shipping=By air",
    "--set=Due=2030-01-31",
    "--set=Port=Oslo",
    "--set=Note=",
];

#[test]
fn every_kind_of_field_is_filled_and_nothing_is_sent_without_leave() {
    let depot = Depot::crawled();
    depot.sandbox.write("bill.txt", "forty crowns");
    let flags = [ORDER, &["--file=bill.txt"]].concat();
    let done = depot.perform("new order", &flags);
    assert_eq!(
        steps(&done)[9..],
        ["skipped Upload “bill.txt”", "skipped Submit with “Create order”"]
    );
    assert_eq!((&done["arrived"], &done["submitted"]), (&json!(true), &json!(false)));
    depot.perform("new order", &[&flags[..], &["--allow-upload"]].concat());
    assert_eq!(depot.server.writes(), [""; 0]);

    let done = depot.perform("new order", &[&flags[..], &["--allow-submit"]].concat());
    assert_eq!(done["submitted"], true, "{done:#}");
    assert_eq!(
        (&done["sent"], &done["messages"]),
        (&json!(["POST /orders"]), &json!(["Order taken"]))
    );
    let body = depot.last_body();
    let sent = [
        ("item", "Rope & tackle"),
        ("note", "Handle with care"),
        ("size", "l"),
        ("gift", "on"),
        ("by", "air"),
        ("due", "2030-01-31"),
        ("code", "port-4"),
    ];
    for (name, value) in sent {
        assert!(body.contains(&format!("name=\"{name}\"\r\n\r\n{value}\r\n")), "{name} in {body}");
    }
    assert!(body.contains("forty crowns") && !body.contains("insured"), "{body}");
}

#[test]
fn what_is_refused_is_an_error_that_says_why() {
    let depot = Depot::crawled();
    for (value, said) in [
        ("--set=Colour=red", "the fields are “Item's \"name\" $(x)”, “Note”, “Size”"),
        ("--set=Size=Lar", "it offers “Small”, “Large”"),
        ("--set=Due=31/1/30", "no date in the ISO form"),
        ("--set=Port=Os", "no single choice “Os”"),
        ("--set=Size=Small", "the form was refused: Item's"),
    ] {
        let done = depot.perform("new order", &[value, "--allow-submit"]);
        assert!(done["error"].as_str().unwrap().contains(said), "{done:#}");
    }
    let rehearsed =
        depot.perform("new order", &["--set=Colour=red", "--dry-run", "--browser=/absent"]);
    assert_eq!(
        steps(&rehearsed)[..3],
        ["dry-run Go to /", "dry-run Click “New order”", "error Fill “Colour”"]
    );
    let refused = depot.sandbox.run(&["perform", "refund an order", "--json", "--allow-submit"]);
    assert_eq!((refused.code, &refused.json()["status"]), (2, &json!("no_match")));
    assert_eq!(depot.server.writes(), [""; 0]);

    let done = depot.perform("add a customer", &["--set=Email=nobody", "--allow-submit"]);
    assert_eq!(
        done["validation_errors"],
        json!([{"field": "Email", "message": "That is no address"}])
    );
    assert_eq!((&done["status"], &done["submitted"]), (&json!("error"), &json!(false)));
    let done = depot.perform("add a customer", &["--set=Email=a@b.test", "--allow-submit"]);
    assert_eq!((&done["submitted"], &done["messages"]), (&json!(true), &json!(["Customer saved"])));
}

#[test]
fn files_come_and_go_and_an_action_needs_leave() {
    let depot = Depot::crawled();
    let done = depot.perform("download the stock report", &["--out-dir=got"]);
    assert_eq!(done["file"], "got/stock.csv", "{done:#}");
    assert_eq!(depot.sandbox.read("got/stock.csv"), "item,count\nrope,12\n");

    depot.sandbox.write("prices.txt", "rope 3");
    depot.perform("upload a price list", &["--file=prices.txt"]);
    let done = depot.perform("delete all customers", &[]);
    assert_eq!(steps(&done).last().unwrap(), "skipped Click “Delete all customers”");
    assert_eq!(depot.server.writes(), [""; 0]);

    depot.perform("upload a price list", &["--file=prices.txt", "--allow-upload"]);
    assert_eq!(depot.last_body(), "rope 3");
    depot.perform("delete all customers", &["--allow-submit"]);
    assert_eq!(depot.server.writes(), ["PUT /prices", "DELETE /customers"]);
}

#[test]
fn a_tool_call_writes_only_if_the_operator_allows_it_too() {
    let depot = Depot::crawled();
    let host = format!("--host={}", depot.server.host());
    let call = [
        "perform",
        &host,
        "--goal=add a customer",
        r#"--values={"Email": "a@b.test"}"#,
        "--allow-submit=True",
    ];
    assert_eq!(depot.sandbox.run(&[&["call"], &call[..]].concat()).json()["status"], "forbidden");
    let outside = ["call", "perform", &host, "--goal=download the stock report", "--out-dir=/tmp"];
    assert_eq!(depot.sandbox.run(&outside).json()["status"], "forbidden");
    assert_eq!(depot.server.writes(), [""; 0]);
    let done = depot.sandbox.run(&[&["call", "--allow-writes"], &call[..]].concat()).json();
    assert_eq!(done["submitted"], true, "{done:#}");
}

#[test]
fn success_is_told_from_refusal_by_what_was_sent() {
    let depot = Depot::crawled();
    let order =
        || depot.perform("new order", &["--set=item=Rope", "--allow-submit", "--nav-timeout=1"]);
    depot.edit("<p role=status>", "<p class=text-danger>Overdue</p><p role=status>");
    assert_eq!(order()["submitted"], true, "red text on the next page is no refusal");

    let refuse = "navigator.sendBeacon('/seen'); this.insertAdjacentHTML('beforeend', '<p role=alert>Taken</p>'); return false";
    depot.edit("action=\"/orders\"", &format!("onsubmit=\"{refuse}\""));
    assert_eq!(order()["validation_errors"], json!([{"field": null, "message": "Taken"}]));

    depot.edit(refuse, "fetch('/slow', {method: 'POST'}); return false");
    assert!(order()["error"].as_str().unwrap().contains("unknown whether the app took it"));
}

#[test]
fn a_value_goes_into_its_own_field_or_nowhere_and_a_password_into_no_result() {
    let depot = Depot::crawled();
    let fields = "<div role=slider tabindex=0 aria-label=Volume>loud</div><label>Stars <input type=range max=5></label>
        <label>Fixed <select onchange='this.value=1'><option>1<option>2</select></label>
        <label>PIN <input type=password name=pin></label><button>Create";
    depot.edit("<button>Create", fields);
    depot.edit("method=\"post\" action=\"/orders\"", "action=\"/help.html\"");
    for (value, said) in [
        ("--set=Volume=7", "takes no typing"),
        ("--set=Stars=9", "not on its scale"),
        ("--set=Fixed=2", "did not keep"),
    ] {
        let done = depot.perform("new order", &["--set=item=3", value]);
        assert!(done["error"].as_str().unwrap().contains(said), "{done:#}");
    }
    let done =
        depot.perform("new order", &["--set=item=3", "--set=PIN=open sesame&", "--allow-submit"]);
    assert!(done["submitted"] == true && !done.to_string().contains("sesame"), "{done:#}");
}

#[test]
fn a_stop_after_the_form_went_out_says_so() {
    let depot = Depot::crawled();
    depot.edit("fetch(\"/customers\"", "fetch(\"/slow\"");
    let line = ["perform", "add a customer", "--allow-submit", "--json"];
    let mut held = Held::start(&mut depot.sandbox.command(&line));
    wait_for("the form", || depot.server.writes().pop());
    held.signal(rustix::process::Signal::TERM);
    let (code, printed, _) = held.finish();
    assert_eq!(code, Some(130));
    assert!(printed.contains("it was stopped after POST /slow had been sent"), "{printed}");
}

#[test]
fn what_is_submitted_has_the_true_time() {
    let depot = Depot::crawled();
    // A new file has the browser's own time, whatever the page's clock says.
    let script = "<script>setTimeout(() => document.body.append('Ready'), 1500);
        document.forms[0].onsubmit = (event) => { event.target.note.value = `ahead ${Date.now() - new File([], '').lastModified > 500}` }</script>";
    depot.edit("</form>", &format!("</form>{script}"));
    let fill = ["--set=Item=Rope", "--allow-submit", "--render-ms=2000"];
    depot.sandbox.run(&[&["perform", "new order"], &fill[..]].concat()).success();
    assert!(depot.last_body().contains("ahead false"), "{}", depot.last_body());
}
