//! `pwg audit`, on stored graphs and on small apps that misbehave. `make test` adds real ones.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::support::{Reply, Sandbox, Server, repo};

fn audit(sandbox: &Sandbox, flags: &[&str]) -> (i32, Value) {
    let output = sandbox.run(&[&["audit", "--sites", "sites.json", "--json"], flags].concat());
    (output.code, output.json())
}

const HOME: &str = "<title>Shed</title><h1>Shed</h1><a href='new.html'>Add tool</a>";
const FORM: &str = "<title>Add tool</title><h1>Add tool</h1><form method=post>
    <label>Name <input name=n></label><label>Weight <input name=w></label><button>Save</button></form>";

#[test]
fn a_served_app_is_crawled_scored_and_held_to_its_golden() {
    let sandbox = Sandbox::new();
    sandbox.write("app/index.html", HOME);
    sandbox.write("app/new.html", FORM);
    let site = json!({
        "name": "shed", "start": "/", "data": ["app", "/new.html"],
        "serve": "python3 -m http.server --bind 127.0.0.1 --directory app $PORT",
        "goals": [
            {"text": "add a tool", "expect": {"url": "^/new", "fields": ["weight"], "clicks": 1}},
            {"text": "<b>pay</b> a fine", "expect": {"url": "^/fines"}},
            {"text": "book a flight", "expect": {"status": "no_match"}},
        ],
    });
    sandbox.write("sites.json", site.to_string());
    let (code, first) = audit(&sandbox, &["--update"]);
    let total = json!({"goals": 3, "right": 2, "missed": 1, "wrong": 0, "sought": 2, "in_graph": 1,
        "answerable": 2, "first": 1, "offered": 1});
    assert_eq!((code, &first["total"]), (0, &total), "{first:#}");
    assert_eq!(first["sites"][0]["data_changed"], json!([]));
    assert_eq!(
        first["sites"][0]["replays"],
        json!([{"goal": "add a tool", "arrival": "clicked", "trouble": []}])
    );
    insta::assert_snapshot!("golden", sandbox.read("shed.golden.json"));
    assert!(!sandbox.path("home").exists(), "the user's data folder was touched");
    let start = url::Url::parse(first["sites"][0]["crawl"]["start"].as_str().unwrap()).unwrap();
    let address = ("127.0.0.1", start.port().unwrap());
    assert!(std::net::TcpStream::connect(address).is_err(), "the server still runs");

    let (code, kept) = audit(&sandbox, &["--graphs", "out/audit/graphs"]);
    assert_eq!((code, &kept["sites"][0]["golden"]), (0, &json!("same")));

    sandbox.write("app/new.html", FORM.replace("Weight", "Mass"));
    let (code, changed) = audit(&sandbox, &[]);
    let regressions = json!([
        "it differs from its golden snapshot: field renamed: Weight (to Mass) at /new.html",
        "“add a tool” was right and is now wrong: its form has no field “weight”",
    ]);
    assert_eq!((code, &changed["sites"][0]["regressions"]), (1, &regressions));
    let xml = sandbox.read("out/audit/junit.xml");
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let failed = junit.descendants().filter(|node| node.has_tag_name("failure"));
    let failed: Vec<_> = failed.filter_map(|node| node.parent()?.attribute("name")).collect();
    assert_eq!(failed, ["no regression", "add a tool"]);
    let html = sandbox.read("out/audit/report.html");
    assert!(html.contains("field renamed: Weight (to Mass)") && !html.contains("<b>pay"));

    assert_eq!(audit(&sandbox, &["--graphs", "out/audit/graphs", "--update"]).0, 0);
    assert_eq!(audit(&sandbox, &["--graphs", "out/audit/graphs"]).0, 0);
}

#[test]
fn a_sealed_site_shows_only_its_totals_and_a_dead_site_misses_every_goal() {
    let sandbox = Sandbox::new();
    sandbox.write("app/index.html", HOME);
    sandbox.write("app/new.html", format!("{FORM}<p>Mallets go on the top shelf.</p>"));
    let find = |text| json!({"verb": "find_content", "text": "mallets", "expect": {"text": text}});
    let goals = json!([
        {"text": "add a tool", "expect": {"url": "^/new"}},
        {"text": "pay a fine", "expect": {"url": "^/fines"}},
        {"text": "book a flight", "expect": {"status": "no_match"}},
        find("top shelf"),
        find("bottom shelf"),
    ]);
    let sites = json!({"defaults": {"start": "/", "goals": goals}, "sites": [
        {"name": "dead", "serve": "exit 3"},
        {"name": "shed", "sealed": true, "data": ["dump"], "data_dump": "echo row >>dump",
         "serve": "python3 -m http.server --bind 127.0.0.1 --directory app $PORT"},
    ]});
    sandbox.write("sites.json", sites.to_string());
    let (_, report) = audit(&sandbox, &["--update"]);
    let [dead, shed] = [0, 1].map(|at| &report["sites"][at]);
    assert_eq!(
        [&dead["total"], &shed["total"]],
        [
            &json!({"goals": 5, "right": 0, "missed": 5, "wrong": 0, "sought": 4, "in_graph": 0,
                "answerable": 2, "first": 0, "offered": 0}),
            &json!({"goals": 5, "right": 3, "missed": 1, "wrong": 1, "sought": 4, "in_graph": 2,
                "answerable": 2, "first": 1, "offered": 1}),
        ]
    );
    assert_eq!(shed["regressions"], json!(["its data changed: dump"]));
    assert!(!sandbox.path("shed.golden.json").exists());

    let again = ["audit", "shed", "--sites", "sites.json", "--graphs", "out/audit/graphs"];
    let printed = sandbox.run(&[&again[..], &["--verbose"]].concat()).stdout;
    assert!(printed.contains("sealed, trap"), "{printed}");
    let files = ["report.json", "report.html", "junit.xml"];
    for text in
        files.map(|name| sandbox.read(&format!("out/audit/{name}"))).iter().chain([&printed])
    {
        assert!(["a tool", "a fine", "mallets"].iter().all(|goal| !text.contains(goal)), "{text}");
    }
}

#[test]
fn changed_data_and_a_lost_session_are_regressions() {
    let (views, signed_in) = (AtomicUsize::new(0), AtomicBool::new(false));
    let server = Server::new(move |request| {
        Some(match (request.method.as_str(), request.path.as_str()) {
            ("POST", "/login") if request.body.contains("open-sesame") => {
                signed_in.store(true, SeqCst);
                Reply::redirect("/")
            }
            (_, "/login") => Reply::html(
                "<form method=post><label>User <input name=u></label>
                <label>Password <input type=password name=p></label><button>Sign in</button></form>",
            ),
            (_, "/views") => Reply::new(200, "text/plain", views.load(SeqCst).to_string()),
            (_, "/") if signed_in.load(SeqCst) => Reply::html(HOME),
            (_, "/") => Reply::redirect("/login"),
            (_, "/new.html") => {
                views.fetch_add(1, SeqCst);
                signed_in.store(false, SeqCst);
                Reply::html(FORM)
            }
            _ => return None,
        })
    });
    let sandbox = Sandbox::new();
    let login = json!({"path": "/login", "username": "me", "password": "open-sesame"});
    let site =
        json!({"name": "shed", "start": server.url("/"), "login": login, "data": ["/views"]});
    sandbox.write("sites.json", site.to_string());
    let (code, report) = audit(&sandbox, &["--update"]);
    let harm = json!(["its data changed: /views", "the crawl signed the user out"]);
    assert_eq!((code, &report["sites"][0]["regressions"]), (1, &harm));
    assert!(!sandbox.path("out/audit/graphs/shed/sessions").exists());
}

#[test]
fn the_originals_sites_file_scores_stored_graphs() {
    let sandbox = Sandbox::with_nursery();
    sandbox.write("graphs/nursery.json", sandbox.read("home/caches/nursery.test.json"));
    let goals = json!([
        {"goal": "add a plant", "expect": {"status": "ok", "min_fields": 1, "phase": 1}},
        {"goal": "add a plant too", "expect": {"url_contains": "elsewhere"}},
    ]);
    let sites = json!({"_comment": "", "sites": [
        {"name": "nursery", "start_url": "https://nursery.test", "max_states": 9, "goals": goals},
        {"name": "absent", "start_url": "https://absent.test", "goals": []},
    ]});
    sandbox.write("sites.json", sites.to_string());
    for source in [&["--stored"][..], &["--graphs", "graphs"]] {
        let (code, report) = audit(&sandbox, source);
        assert_eq!((code, &report["total"]["right"]), (0, &json!(1)), "{report:#}");
        assert_eq!(report["sites"][1]["crawl"], Value::Null);
    }
    assert_eq!(audit(&sandbox, &["--stored", "--gate", "full", "--baseline", "2"]).0, 1);
    assert_eq!(audit(&sandbox, &["--stored", "absent"]).1["status"], "no_cache_for_host");
}

#[test]
fn bad_input_is_named_and_nothing_is_lost() {
    let sandbox = Sandbox::new();
    let start = "http://127.0.0.1:9/";
    let expecting =
        |expect| json!({"name": "a", "start": start, "goals": [{"text": "x", "expect": expect}]});
    for (site, cause) in [
        (json!({"name": "../a", "start": start}), "site name"),
        (json!({"name": "a", "start": "/"}), "it is a path"),
        (expecting(json!({"url": "("})), "no regular expression"),
        (expecting(json!({"lable": "x"})), "unknown field `lable`"),
        (
            json!({"name": "a", "start": "/", "serve": "echo no database >&2; exit 3"}),
            "no database",
        ),
    ] {
        sandbox.write("sites.json", site.to_string());
        let (code, report) = audit(&sandbox, &[]);
        assert!(code == 1 && report.to_string().contains(cause), "{report:#}");
    }
    let own = sandbox.write("mine/graphs/a/notes.txt", "keep");
    assert!(audit(&sandbox, &["--out", "mine"]).1.to_string().contains("is not an audit's"));
    assert!(own.exists());
}

#[test]
fn the_quick_sites_have_goldens() {
    for name in ["rapidoc", "django-admin", "mailpit"] {
        let golden = repo(&format!("audit/{name}/{name}.golden.json"));
        assert!(golden.is_file(), "run `make audit SITES={name} FLAGS=--update`");
    }
}
