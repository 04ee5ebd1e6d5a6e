//! Live data from lists, searches and records, on the app in `fixtures/reading`.

use serde_json::{Value, json};

use crate::support::{Sandbox, Server, repo};

struct Harbour {
    server: Server,
    sandbox: Sandbox,
}

impl Harbour {
    fn new() -> Self {
        Self { server: Server::folder(repo("fixtures/reading")), sandbox: Sandbox::new() }
    }

    fn crawled() -> Self {
        let harbour = Self::new();
        harbour.sandbox.run(&["crawl", &harbour.server.url("/"), "--quiet"]).success();
        harbour
    }

    /// Performs the navigation link with this name.
    #[track_caller]
    fn open(&self, link: &str, flags: &[&str]) -> Value {
        let name = format!("^{link}$");
        let command = ["perform", "--match", &name, "--json", "--render-ms=500"];
        let output = self.sandbox.run(&[&command, flags].concat());
        let done = output.json();
        assert_eq!(output.code == 0, done["status"] == "ok", "{output}");
        done
    }
}

/// One column of the rows that were returned.
#[track_caller]
fn column<'d>(done: &'d Value, name: &str) -> Vec<&'d str> {
    let rows = done["data"]["rows"].as_array().unwrap_or_else(|| panic!("no rows in {done:#}"));
    rows.iter().map(|row| row[name].as_str().unwrap()).collect()
}

fn last_step(done: &Value) -> &Value {
    done["steps"].as_array().unwrap().last().unwrap()
}

#[test]
fn a_list_gives_named_columns_and_links_across_the_apps_pages() {
    let harbour = Harbour::crawled();
    let done = harbour.open("Boats", &["--limit=2"]);
    let link = |text, path| json!({"text": text, "href": harbour.server.url(path)});
    let links = [link("Brant", "/boat.html?id=2"), link("Mara", "/office.html")];
    assert_eq!(
        done["data"]["columns"],
        json!(["Owner", "Name", "Size Length", "Size Beam", "Afloat"])
    );
    assert_eq!(
        done["data"]["rows"][1],
        json!({"Owner": "Mara", "Name": "Brant", "Size Length": "unknown", "Size Beam": "", "Afloat": "No", "links": links})
    );
    for (flags, names, more) in [
        (["--limit=2", "--page=2"], &["Coot", "Dunlin"][..], true),
        (["--limit=3", "--page=2"], &["Dunlin", "Eider", "Fulmar"], true),
        (["--limit=5", "--page=2"], &["Fulmar", "Gull"], false),
        (["--limit=7", "--page=2"], &[], false),
    ] {
        let done = harbour.open("Boats", &flags);
        assert_eq!((&column(&done, "Name")[..], &done["data"]["more"]), (names, &json!(more)));
    }
    let text = harbour.sandbox.run(&["perform", "--match=^Boats$", "--limit=1"]).success();
    assert!(text.stdout.ends_with("id=1\n1 row; --page 2 has more\n"), "{text}");
    let zero = harbour.sandbox.run(&["perform", "--match=^Boats$", "--limit=0"]);
    assert!(zero.code != 0 && zero.stderr.contains("--limit"), "{zero}");

    let tickets = harbour.open("Tickets", &[]);
    assert_eq!(column(&tickets, "text"), ["Loose cleat on pier A", "Dark lamp on pier B"]);
    let loans = harbour.open("Loans", &[]);
    assert_eq!(loans["data"]["columns"], json!(["Tool", "Member", "Due"]));
    assert_eq!(loans["data"]["rows"], json!([]));
}

#[test]
fn a_search_needs_no_permission_and_gives_only_its_results() {
    let harbour = Harbour::crawled();
    let planned = harbour.open("Boats", &["--set=query=ul", "--dry-run"]);
    assert_eq!(last_step(&planned)["status"], "dry-run", "{planned:#}");
    let found = harbour.open("Boats", &["--set=query=ul"]);
    assert_eq!(column(&found, "Name"), ["Fulmar", "Gull"]);
    assert_eq!((&last_step(&found)["status"], &found["submitted"]), (&json!("ok"), &json!(false)));
    assert_eq!(last_step(&found)["line"], last_step(&planned)["line"]);
    // The notices have this word, and are the page's only list once the table is gone.
    let nothing = harbour.open("Boats", &["--set=query=tern"]);
    assert_eq!((column(&nothing, "Name").len(), &nothing["warnings"]), (0, &json!([])));
    assert!(nothing["page"]["text"].as_str().unwrap().contains("Nothing was found."));

    let one = harbour.open("Tickets", &["--set=query=lamp"]);
    assert_eq!(column(&one, "text"), ["Dark lamp on pier B"]);
    assert_eq!(column(&harbour.open("Tickets", &["--set=query=pier"]), "text").len(), 2);
    assert_eq!(column(&harbour.open("Tickets", &["--set=query=mast"]), "text").len(), 0);

    let blocked = harbour.open("Crew", &["--set=query=Otto"]);
    assert!(blocked["error"].as_str().unwrap().contains("the guard stopped POST /rpc"));
    assert_eq!(blocked["data"], Value::Null);
    // Once the request is let through, this page ignores its answer.
    let ignored = harbour.open("Crew", &["--set=query=Otto", "--allow-request=POST /rpc"]);
    assert_eq!(column(&ignored, "Name").len(), 0);
    assert!(ignored["warnings"][0].as_str().unwrap().contains("left a list of 2 rows as it was"));

    let signed = harbour.open("Guests", &["--set=Greeting=Ahoy"]);
    assert_eq!(last_step(&signed)["status"], "skipped", "{signed:#}");
    assert!(harbour.server.requests().iter().all(|request| !request.path.starts_with("/sign")));
    assert_eq!(harbour.server.writes().len(), 1);
}

#[test]
fn a_form_that_looks_like_a_search_and_writes_is_not_sent() {
    let harbour = Harbour::new();
    harbour
        .sandbox
        .run(&["crawl", &harbour.server.url("/moorings-home.html"), "--quiet"])
        .success();
    for value in ["--set=View=Mine", "--set=Pier=North", "--set=Note=Ahoy"] {
        let done = harbour.open("Moorings", &[value]);
        assert_eq!(last_step(&done)["status"], "skipped", "{done:#}");
    }
    assert!(harbour.server.requests().iter().all(|request| !request.path.starts_with("/keep")));
    let filtered = harbour.open("Moorings", &["--set=Pier=North", "--button=Filter"]);
    assert_eq!(column(&filtered, "Berth"), ["N1"]);

    // The header over the whole table names no column, and is still found.
    let query = r#"ASK { ?state schema:text ?text FILTER(CONTAINS(?text, "Winter berths")) }"#;
    let found = harbour.sandbox.run(&["sparql", query]).success();
    assert!(found.stdout.contains("true"), "{found}");
}

#[test]
fn a_view_gives_a_records_fields_and_the_graph_keeps_targets_and_constraints() {
    let harbour = Harbour::crawled();
    let actions = harbour.sandbox.run(&["actions", "--kind=view", "--json"]).json();
    let is_boat = |action: &&Value| action["url"].as_str().unwrap().starts_with("/boat.html");
    let view = actions["actions"].as_array().unwrap().iter().find(is_boat);
    let id = view.unwrap_or_else(|| panic!("{actions:#}"))["id"].as_str().unwrap();
    let done = harbour.sandbox.run(&["perform", "--action", id, "--json"]).success().json();
    let fields = json!({
        "Sails": "08:00", "Crew": "Mara, Ines", "Radio": "Channel 12", "Step-free": "Yes",
        "Built": "1902", "Phone": "555 0101", "Berths": "4", "Flag": "Blue",
    });
    assert_eq!(done["data"]["fields"], fields, "{done:#}");
    assert_eq!(done["data"]["text"], "Boat 1\nKnock twice.");
    assert_eq!(done["page"]["headings"], json!(["Boat 1"]));
    assert!(!done.to_string().contains("open-sesame"));

    let query = "SELECT DISTINCT ?target ?pattern ?max { ?form pwg:formTarget ?target ; pwg:field/schema:valuePattern ?pattern ; pwg:field/schema:maxValue ?max }";
    let stored = harbour.sandbox.run(&["sparql", query, "--format=csv"]).success();
    let expected = format!("{},[0-9 ]+,99", harbour.server.url("/save"));
    assert_eq!(stored.stdout.lines().skip(1).collect::<Vec<_>>(), [expected]);
}

#[test]
fn collect_reads_every_list_or_a_selectors() {
    let harbour = Harbour::new();
    let goto = |path| json!({"op": "goto", "url": harbour.server.url(path)});
    let steps = json!([
        goto("/tickets.html"),
        {"op": "collect", "into": "tickets"},
        {"op": "collect", "into": "by_row", "selector": ".ticket:last-child"},
        goto("/boats.html"),
        {"op": "collect", "into": "notices", "selector": "#notices"},
        {"op": "collect", "into": "boxed", "selector": "#results"},
        {"op": "collect", "into": "missing", "selector": "#nowhere"},
        {"op": "collect", "into": "both"},
        {"op": "paginate", "body": [{"op": "collect", "into": "boats", "selector": "#results"}]},
        goto("/club.html"),
        {"op": "collect", "into": "club"},
    ]);
    harbour.sandbox.write("flow.json", json!({"name": "rows", "steps": steps}).to_string());
    let record = harbour.sandbox.run(&["flow", "run", "flow.json", "--json"]).success().json();
    let rows = |name: &str| record["collected"][name].as_array().unwrap();
    let sizes =
        ["tickets", "by_row", "notices", "boxed", "missing", "boats"].map(|it| rows(it).len());
    assert_eq!(sizes, [2, 1, 2, 3, 0, 7], "{record:#}");
    assert_eq!(rows("both").len(), 5, "three boats and two notices: {record:#}");
    let club: Vec<_> = rows("club").iter().map(|row| row["t"].as_str().unwrap()).collect();
    assert_eq!(club, ["Regatta in May", "Supper in June", "Race in July"], "{record:#}");
    assert_eq!(rows("by_row")[0]["t"], "Dark lamp on pier B");
    assert_eq!(rows("boats")[6]["links"][0]["href"], harbour.server.url("/boat.html?id=7"));
    let [warning] = &record["warnings"].as_array().unwrap()[..] else { panic!("{record:#}") };
    assert!(warning.as_str().unwrap().ends_with("has no rows at “#nowhere”"), "{warning}");
}
