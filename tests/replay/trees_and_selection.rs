//! Routes through a deep tree with no roles, and through the selection of a row.

use serde_json::json;

use crate::crawl::harness::{Checks, crawl, hits, items, page, serve};
use crate::support::{Reply, Sandbox, Server};

/// Each is inside the one before it. They are more than `--interaction-depth` allows clicks.
const LEVELS: [&str; 7] = ["Building", "Wing", "Floor", "Room", "Aisle", "Case", "Shelf"];

const CRATES: [&str; 9] = ["Ash", "Beech", "Cedar", "Elm", "Fir", "Larch", "Oak", "Pine", "Yew"];

/// The app in `fixtures/archive`.
fn archive() -> Server {
    serve("archive", |request| {
        let branch = |name: &&str| json!({ "name": name, "icon": "box" });
        let inside = match request.path.split('/').collect::<Vec<_>>()[1..] {
            ["inside", "Shelf"] => vec![json!({ "name": "Add folio", "href": "/new" })],
            ["inside", "Crates"] => CRATES.iter().map(branch).collect(),
            ["inside", name] => match LEVELS.iter().position(|level| *level == name) {
                Some(at) => vec![branch(&LEVELS[at + 1])],
                None => vec![json!({ "name": format!("Papers of {name}"), "href": "/" })],
            },
            ["new"] => {
                let form = "<form method=post><label>Size <input name=size></label><button>Save</button></form>";
                return Some(page("New folio", form));
            }
            _ => return (request.method != "GET").then(|| Reply::html("Done")),
        };
        Some(Reply::html(json!(inside).to_string()))
    })
}

#[test]
fn branches_are_expanded_and_rows_are_selected() {
    let (sandbox, server) = (Sandbox::new(), archive());
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    let perform = |args: &[&str]| sandbox.run(&[&["perform", "--json"], args].concat()).json();
    crawl.assert_complete();
    let mut checks = Checks::default();
    for (goal, step) in [
        ("add a folio", "Expand “Shelf”"),
        ("delete loans", "Select the row “Atlas”"),
        ("archive loans", "Select the row “Atlas”"),
    ] {
        let steps = crawl.howto(goal)["steps"].take();
        checks.that(&format!("to {goal}: {step}"), items(&steps).contains(&json!(step)), &steps);
    }
    let walked = perform(&["add a folio"]);
    let is_plain = walked["status"] == "ok" && walked["url_fallback"] == false;
    checks.that("the tree is walked", is_plain, walked);
    checks.that("closed branches are counted", crawl.warns(&["not expanded"]), &crawl.report);
    checks.equal("the requests for the last crate", hits(&server, "/inside/Yew"), 0);
    checks.equal("the number of chores that were ticked", hits(&server, "/ticked"), 0);

    let unnamed = perform(&["delete loans", "--allow-submit"]);
    checks.that("a write needs a record", unnamed["status"] != "ok", unnamed);
    for args in [["delete loans", "--on=Herbal"], ["archive loans", "--on=Psalter"]] {
        let done = perform(&[&args[..], &["--allow-submit"]].concat());
        checks.that(&format!("{args:?} is done"), done["submitted"] == true, done);
    }
    let wanted = ["DELETE /loans/herbal", "PUT /archived/psalter"];
    checks.equal("what was written", server.writes(), wanted);
}
