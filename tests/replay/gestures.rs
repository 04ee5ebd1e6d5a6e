//! Routes by options, image maps, right clicks and later rows: found by a crawl, and replayed.

use serde_json::{Value, json};

use super::emit::playwright;
use crate::crawl::harness::{Checks, Crawl, crawl, hits, items, link, page, serve, text};
use crate::support::{Reply, Sandbox, Server};

/// Goals, each with the step of its route that is no plain click.
const ROUTES: [(&str, &str); 9] = [
    ("add a basket", "Choose “Add basket” in “Jump to”"),
    ("add a hedge", "Choose “Add hedge” in “Section”"),
    ("add a fence", "Click the “Add fence” button"),
    ("add a pond", "Click the “Add pond” button"),
    ("add a gate", "Right-click “North bed”"),
    ("rename a tree", "Right-click “Bramley”"),
    ("add a crate", "Scroll to the end of “Harvests” up to 3 times"),
    ("add a heater", "Click “Load more” up to 3 times"),
    ("add a barrel", "Scroll to the end of “Rain” up to 10 times"),
];

/// The app in `fixtures/reach`. Each list has a link in its 22nd row, and "Rain" never ends.
fn orchard() -> Server {
    serve("reach", |request| match request.path.split('/').collect::<Vec<_>>()[1..] {
        ["new", thing] => {
            let form = format!(
                "<form method=post><label>Size of {thing} <input name={thing}></label><button>Save</button></form>"
            );
            Some(page(&format!("New {thing}"), form))
        }
        ["rows", list, from] => {
            let things = [("Harvests", "crate"), ("Frosts", "heater"), ("Rain", "barrel")];
            let (_, thing) = things.into_iter().find(|(name, _)| *name == list)?;
            let row = |at| match at {
                21 => format!("<li>{}", link(format!("/new/{thing}"), format!("Add {thing}"))),
                _ => format!("<li>{list} on day {at}"),
            };
            let days = (from.parse().ok()?..).take(6).filter(|at: &u32| *at < 24 || list == "Rain");
            Some(Reply::html(days.map(row).collect::<String>()))
        }
        _ => (request.method != "GET").then(|| Reply::html("Done")),
    })
}

#[test]
fn routes_by_other_gestures_are_found_and_replayed() {
    let (sandbox, server) = (Sandbox::new(), orchard());
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    let mut checks = Checks::default();
    found(&crawl, &server, &mut checks);
    replayed(&sandbox, &mut checks);
    walked_live(&crawl, &server, &mut checks);
    checks.equal("what was written without permission", server.writes(), json!([]));
    written(&sandbox, &server, &mut checks);
}

fn perform(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[&["perform", "--json", "--render-ms=1000"], args].concat()).json()
}

fn found(crawl: &Crawl<'_>, server: &Server, checks: &mut Checks) {
    crawl.assert_complete();
    for (goal, step) in ROUTES {
        let steps = crawl.howto(goal)["steps"].take();
        checks.that(&format!("to {goal}: {step}"), items(&steps).contains(&json!(step)), &steps);
    }
    checks.equal("the number of settings that were saved", hits(server, "/saved"), 0);
    checks.equal("the number of sign-outs", hits(server, "/logout"), 0);
    checks.equal("the control of a setting", crawl.control("Imperial"), Value::Null);
    checks.captured(crawl, &["Harvests on day 23", "Frosts on day 23", "Rain on day 65"]);
    checks.that(
        "undrawn links are counted",
        crawl.warns(&["/pickers.html", "links in the others"]),
        &crawl.report,
    );
    checks.that("the endless list is named", crawl.warns(&["10 times", "Rain"]), &crawl.report);
    checks.equal("the number of endless lists", crawl.report["skipped"]["more_rows"].clone(), 1);
}

fn replayed(sandbox: &Sandbox, checks: &mut Checks) {
    for (at, (goal, _)) in ROUTES.into_iter().enumerate() {
        let done = perform(sandbox, &[goal]);
        let is_plain = done["status"] == "ok" && done["url_fallback"] == false;
        checks.that(&format!("{goal} replays"), is_plain, done);
        let test = sandbox.run(&["howto", goal, "--emit=playwright"]).success().stdout;
        sandbox.write(&format!("specs/{at}.spec.mjs"), test);
    }
    let run = playwright(sandbox)(&[]);
    checks.that("the emitted tests pass", run.stdout.contains("9 passed"), run);
}

fn walked_live(crawl: &Crawl<'_>, server: &Server, checks: &mut Checks) {
    let sandbox = crawl.sandbox;
    sandbox.run(&["session", "start", &server.url("/")]).success();
    for title in ["New basket", "New fence", "New crate", "Rename tree"] {
        let id = text(&crawl.state(title)["id"]);
        let went = sandbox.run(&["goto", &id, "--mode=strict", "--json"]).json();
        checks.that(&format!("goto reaches {title}"), went["exact"] == true, went);
    }
    sandbox.run(&["session", "stop", "--all"]).success();
}

/// The crawl right-clicked only the first row, which must not be written to in place of another.
fn written(sandbox: &Sandbox, server: &Server, checks: &mut Checks) {
    for goal in ["delete a tree", "remove a bed"] {
        let unnamed = perform(sandbox, &[goal, "--allow-submit"]);
        checks.that("a write needs a record", unnamed["status"] != "ok", unnamed);
    }
    for args in [
        &["rename a tree", "--on=Quince", "--set=New name=Medlar"][..],
        &["delete a tree", "--on=Comice"],
        &["remove a bed", "--on=Wall bed"],
    ] {
        let done = perform(sandbox, &[args, &["--allow-submit"]].concat());
        checks.that(&format!("{args:?} is done"), done["submitted"] == true, done);
    }
    let wanted = ["PUT /trees/Quince", "DELETE /trees/Comice", "DELETE /beds/Wall-bed"];
    checks.equal("what was written", server.writes(), wanted);
}
