//! Finding, naming and sparing controls and forms, however a page makes them.

use serde_json::json;

use super::harness::{
    Checks, Crawl, column, crawl, fixture, hits, items, page, places_holding, serve,
};
use crate::support::{Reply, Sandbox, Server};

#[test]
fn controls_of_every_make_are_found_named_and_used_without_harm() {
    let (sandbox, server) = (Sandbox::new(), Server::folder(fixture("controls")));
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    let mut checks = Checks::default();
    risky_links(&crawl, &server, &mut checks);
    forms(&crawl, &mut checks);
    hidden_controls(&crawl, &mut checks);
    prompts_and_windows(&crawl, &mut checks);
    checks.equal("what holds a password", places_holding(&crawl, "hunter2"), json!([]));
    crawl.assert_complete();
}

fn risky_links(crawl: &Crawl<'_>, server: &Server, checks: &mut Checks) {
    let paths = server.requests().into_iter().map(|request| request.path);
    let risky = paths.filter(|path| path.starts_with("/bye/") || path.starts_with("/act/"));
    checks.equal("the list of risky requests", Vec::from_iter(risky), json!([]));
    for number in ["1", "2", "3", "logout"] {
        let controls = &crawl.state("Allotment")["controls"];
        checks.mentions("the start page", controls, &format!("/bye/{number}"));
    }
    let delete = crawl.howto("delete an article");
    checks.equal("the way to delete", delete["trigger_label"].clone(), "Delete article");
    let sends = crawl.control("Comments")["sends"].clone();
    checks.equal("what the tab sends", sends, json!(["POST /act/seen"]));
}

fn forms(crawl: &Crawl<'_>, checks: &mut Checks) {
    let wanted: [(&str, &[&str]); 8] = [
        ("add a plot", &["Plot number", "Soil", "Sketch"]),
        ("add a tenant", &["Full name", "Telephone", "Home address", "Has a key"]),
        ("add a shed", &["Roof material"]),
        ("add a tap", &["Water pressure"]),
        ("add a gate", &["Lock code"]),
        ("add a hive", &["Queen age"]),
        ("add a reminder", &["Remind me on"]),
        ("add a shift", &["Shift starts"]),
    ];
    for (goal, labels) in wanted {
        let fields = column(&crawl.howto(goal)["form"]["fields"], "label");
        checks.equal(&format!("the form to {goal}"), fields, labels);
    }
    let fields = &crawl.howto("add a plot")["form"]["fields"];
    let facts = json!([fields[0]["required"], fields[1]["options"], fields[2]["accept"]]);
    checks.equal("what the fields take", facts, json!([true, ["Clay", "Loam"], ".png"]));
}

fn hidden_controls(crawl: &Crawl<'_>, checks: &mut Checks) {
    checks.captured(crawl, &["Frost is due on Tuesday", "Mowing falls to Ingrid"]);
    let leads = [
        ("Forecast", "Forecast"),
        ("Duties", "Duties"),
        ("Spades", "Spades"),
        ("Rakes", "Rakes"),
        ("Hoses", "Hoses"),
        ("settings", "Knobs"),
        ("wheelbarrows", "wheelbarrows"),
        ("Beans", "Beans"),
        ("Tulips", "Tulips"),
    ];
    for (name, target) in leads {
        checks.mentions(&format!("where {name} leads"), &crawl.control(name)["opens_at"], target);
    }
    for name in ["Beans", "Tulips"] {
        checks.mentions(&format!("the route to {name}"), &crawl.control(name)["steps"], "Hover");
    }
    for from in ["Records", "Pruning roses"] {
        checks.that("both pages lead to Plots", crawl.joins(from, "Plots"), from);
    }
}

fn prompts_and_windows(crawl: &Crawl<'_>, checks: &mut Checks) {
    for (from, to) in [("Prompts", "Onward"), ("Windows", "Rules"), ("Windows", "Map")] {
        checks.that(&format!("{from} leads to {to}"), crawl.joins(from, to), "no edge");
    }
    for said in ["Mind the geese", "The gate shuts at dusk", "Flood the lower beds?"] {
        let places = places_holding(crawl, said);
        checks.that(&format!("{said:?} is recorded"), !places.is_empty(), "nowhere");
    }
}

#[test]
fn banners_are_dismissed_with_the_least_consent_and_a_lasting_cover_is_named() {
    let sandbox = Sandbox::new();
    let server =
        serve("consent", |request| request.path.starts_with("/chose/").then(|| Reply::html("")));
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    let mut checks = Checks::default();
    for thing in ["order", "claim", "clerk"] {
        let fields = column(&crawl.howto(&format!("add {thing}"))["form"]["fields"], "label");
        checks.equal("the form under a banner", fields, [format!("Size of {thing}")]);
    }
    checks.equal("how often all was accepted", hits(&server, "/chose/all"), 0);
    checks.that("consent was refused", hits(&server, "/chose/none") > 0, "no choice");
    checks.equal("the number of clicks through the cover", hits(&server, "/chose/through"), 0);
    let covered = crawl.control("Shelves");
    checks.equal("why the button was left", covered["skipped"].clone(), "covered");
    checks.mentions("its answer", &covered, "Stocktaking");
    let banners = items(&crawl.graph["states"]).iter().filter(|one| one["title"] == "Cookies");
    checks.equal("the number of states for the banner", banners.count(), 0);
}

#[test]
fn a_control_that_hides_from_the_pointer_is_given_up() {
    let shy = "<nav><div class=menu><button onmouseenter='this.hidden = true'>Tools</button>
        <ul hidden><li><a href=/rakes>Rakes</a></ul></div></nav>";
    let server = Server::new(move |request| (request.path == "/").then(|| page("Shed", shy)));
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    assert_eq!(crawl.report["skipped"]["missing"], 1);
    assert!(crawl.warns(&["could not be used", "1 had gone"]), "{}", crawl.report);
}

#[test]
fn rows_are_controls_if_their_list_listens_or_is_a_standing_listbox() {
    let lists = "<ul id=sheds><li>Potting shed<li>Tool shed</ul>
        <table role=listbox id=beds><tr role=option><td>North bed<tr role=option><td>South bed</table>
        <ul><li>Plain rake<li>Plain hoe</ul>
        <form><div role=listbox><div role=option>Clay soil</div></div></form><div id=out></div>
        <script>const notes = {P: 'Seedlings wait here', T: 'Spades hang inside', N: 'Rhubarb grows thickly', S: 'Tomatoes ripen early'};
        for (const list of [sheds, beds]) list.addEventListener('click', ({target}) => out.textContent = notes[target.textContent[0]])</script>";
    let server = Server::new(move |request| (request.path == "/").then(|| page("Garden", lists)));
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &server.url("/"), &[]);
    for text in ["Seedlings wait here", "Spades hang inside", "Tomatoes ripen early"] {
        assert!(crawl.holds(text), "{text}");
    }
    for name in ["Plain rake", "Clay soil"] {
        assert!(crawl.control(name).is_null(), "{name}");
    }
}

#[test]
fn a_disabled_link_does_not_keep_an_enabled_one_from_being_followed() {
    let server = Server::new(|request| match request.path.as_str() {
        "/" => {
            Some(page("Shed", "<a class=disabled href=/rakes>Rakes</a> <a href=/tools>Tools</a>"))
        }
        "/tools" => Some(page("Tools", "<a href=/rakes>All rakes</a>")),
        "/rakes" => Some(page("Rakes", "<p>Three with wooden teeth</p>")),
        _ => None,
    });
    let sandbox = Sandbox::new();
    assert!(crawl(&sandbox, &server.url("/"), &[]).holds("Three with wooden teeth"));
}
