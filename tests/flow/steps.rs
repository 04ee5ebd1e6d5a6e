//! The ops that act on a page, and the capabilities that they need.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::{archive, download_all, files, flow_at, run, told};
use crate::crawl::running::Held;
use crate::support::{Reply, Running, Sandbox, Server, wait_for};

fn declaring(capability: &str, mut document: Value) -> Value {
    document["capabilities"] = json!({capability: true});
    document
}

fn bodies(site: &Server) -> Vec<String> {
    site.requests().into_iter().filter(|one| one.method == "POST").map(|one| one.body).collect()
}

#[test]
fn a_click_writes_only_with_the_capability_declared_and_granted() {
    let (site, sandbox) = (archive(), Sandbox::new());
    let undeclared = flow_at(
        &site,
        "/order.html",
        json!([
            {"op": "fill", "label": "customer", "value": "Ada"},
            {"op": "select", "selector": "#size", "value": "Large"},
            {"op": "check", "label": "Gift"},
            {"op": "check", "label": "Courier"},
            {"op": "click", "text": "save"},
            {"op": "goto", "url": "/order.html"},
            {"op": "click", "text": "Shine"},
        ]),
    );
    let declared = declaring("allow_submit", undeclared.clone());

    let record = run(&sandbox, &undeclared, &["--allow-submit"]);
    assert_eq!(told(&record, "click", "status"), ["error"; 2], "{record:#}");
    let record = run(&sandbox, &declared, &[]);
    assert_eq!(
        (&record["status"], told(&record, "click", "status")),
        (&json!("ok"), vec!["skipped"; 2])
    );
    assert_eq!(
        told(&record, "click", "message")[0],
        "“Save” leads to POST /orders, and allow_submit was not granted to this run; nothing was written"
    );
    assert_eq!(site.writes(), [""; 0]);

    let record = run(&sandbox, &declared, &["--allow-submit"]);
    assert_eq!(told(&record, "click", "status"), ["ok"; 2], "{record:#}");
    assert_eq!(bodies(&site), ["customer=Ada&note=as+it+was&size=l&gift=on&delivery=courier", ""]);
    assert!(!record.to_string().contains("Ada"), "a typed value is in the record");
}

#[test]
fn what_a_page_refuses_is_an_error_and_what_it_lacks_aborts() {
    let site = archive();
    let document = flow_at(
        &site,
        "/order.html",
        json!([
            {"op": "select", "label": "Size", "value": "Huge"},
            {"op": "wait", "text": "never", "timeout_ms": 100},
            {"op": "click", "text": "Save"},
            {"op": "select", "label": "Size", "value": "l"},
            {"op": "click", "text": "Save"},
            {"op": "fill", "selector": "[name=customer]", "value": "Nobody"},
            {"op": "click", "text": "Save"},
            {"op": "goto", "url": "/order.html"},
            {"op": "click", "text": "Shien"},
            {"op": "log", "message": "not reached"},
        ]),
    );
    let record = run(&Sandbox::new(), &declaring("allow_submit", document), &["--allow-submit"]);
    let events = record["steps"].as_array().unwrap().iter();
    let lines =
        events.map(|event| format!("{} {}: {}\n", event["status"], event["op"], event["message"]));
    insta::assert_snapshot!(
        lines.collect::<String>().replace(&site.host(), "SITE").replace('"', "")
    );
}

#[test]
fn a_file_is_uploaded_only_when_that_is_granted() {
    let (site, sandbox) = (archive(), Sandbox::new());
    sandbox.write("scan.txt", "scanned");
    let mut document = flow_at(
        &site,
        "/drop.html",
        json!([
            {"op": "upload", "selector": "input[type=file]", "file": "${file}"},
            {"op": "wait", "text": "remove", "selector": "button", "timeout_ms": 300},
        ]),
    );
    document["inputs"] = json!({"file": {"type": "file", "required": true}});
    let document = declaring("allow_upload", document);
    let record = run(&sandbox, &document, &["--input=file=scan.txt"]);
    assert_eq!(
        [told(&record, "upload", "status"), told(&record, "wait", "status")],
        [["skipped"], ["error"]]
    );
    let record = run(&sandbox, &document, &["--input=file=scan.txt", "--allow-upload"]);
    assert_eq!(
        (&record["status"], bodies(&site)),
        (&json!("ok"), vec!["scanned".to_owned()]),
        "{record:#}"
    );
}

#[test]
fn each_kind_of_pager_is_followed_to_its_end() {
    let site = archive();
    let lists = [("icon", 25), ("numbers", 25), ("more", 25), ("endless", 25), ("icon", 2)];
    let steps = lists.iter().flat_map(|(style, most)| {
        let collect = json!({"op": "collect", "into": format!("{style}{most}")});
        let goto = json!({"op": "goto", "url": format!("/pagers.html?{style}")});
        [goto, json!({"op": "paginate", "max_pages": most, "body": [collect]})]
    });
    let record = run(&Sandbox::new(), &flow_at(&site, "/", steps.collect()), &[]);
    let mut reasons = told(&record, "paginate", "reason");
    reasons.retain(|reason| !reason.is_empty());
    let (none, capped) = ("there is no next page", "max_pages was reached, and there are more");
    assert_eq!(
        reasons,
        ["the next page is disabled", none, none, "the content repeats", capped],
        "{record:#}"
    );
    for (name, rows) in record["collected"].as_object().unwrap() {
        let initials =
            rows.as_array().unwrap().iter().map(|row| &row["cells"][0].as_str().unwrap()[..1]);
        assert_eq!(
            initials.collect::<String>(),
            if name == "icon2" { "ABCDEF" } else { "ABCDEFGHI" },
            "{name}"
        );
    }
}

#[test]
fn a_loop_keeps_to_its_controls_when_rows_move_or_its_body_leaves_the_page() {
    let site = archive();
    let click = json!({"op": "click", "selector": "${item.selector}"});
    let document = flow_at(
        &site,
        "/pagers.html?icon",
        json!([
            {"op": "for_each", "match": {"kind": "button", "selector": "table", "limit": 2}, "body": [
                {"op": "log", "message": "${index} ${item.row}"}, click,
            ]},
            {"op": "goto", "url": "/"},
            {"op": "for_each", "match": {"kind": "link"}, "body": [click]},
        ]),
    );
    let record = run(&Sandbox::new(), &declaring("allow_submit", document), &["--allow-submit"]);
    assert_eq!(told(&record, "log", "message"), ["0 Aster", "1 Basil"], "{record:#}");
    assert_eq!(site.writes(), ["POST /sow/Aster", "POST /sow/Basil"]);
    assert_eq!(told(&record, "click", "url")[2..], [site.url("/reports"), site.url("/order.html")]);
}

#[test]
fn a_run_takes_at_most_ten_thousand_steps() {
    let links: String = (0..30).map(|n| format!("<p><a href=/{n}>Link {n}</a>")).collect();
    let site = Server::new(move |_| Some(Reply::html(links.clone())));
    let body = vec![json!({"op": "set", "var": "last", "value": "${index}"}); 400];
    let document = flow_at(&site, "/", json!([{"op": "for_each", "match": {}, "body": body}]));
    let record = run(&Sandbox::new(), &document, &[]);
    assert_eq!(
        (&record["status"], &record["stats"]["steps_executed"]),
        (&json!("aborted"), &json!(10_000))
    );
}

#[test]
fn goals_are_walked_in_the_graph_of_the_flows_host() {
    let (site, sandbox) = (archive(), Sandbox::new());
    sandbox.run(&["crawl", &site.url("/"), "--quiet"]).success();
    let steps = json!([
        {"op": "do", "goal": "add an order", "set": {"Customer": "Ada", "Gift": true}, "submit": true},
        {"op": "do", "goal": "download report 2"},
        {"op": "goto", "goal": "download report 1"},
        download_all()[0],
    ]);
    let document =
        declaring("allow_submit", json!({"name": "trial", "host": site.host(), "steps": steps}));
    let record = run(&sandbox, &document, &["--allow-submit"]);
    assert_eq!(told(&record, "do", "status"), ["ok", "new"], "{record:#}");
    assert_eq!(bodies(&site), ["customer=Ada&note=as+it+was&size=s&gift=on&delivery=post"]);
    assert_eq!(files(&record)[0], ("report-2.pdf", "report-2.pdf".into()));
    assert_eq!(
        (&record["stats"]["artifacts_new"], &record["stats"]["artifacts_dupe"]),
        (&json!(9), &json!(1))
    );
}

#[test]
fn a_signal_stops_a_run_and_its_record_is_still_given() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "flow.json",
        json!({"name": "a", "steps": [{"op": "wait", "ms": 600_000}]}).to_string(),
    );
    let printed = || sandbox.read("out");
    let mut command = sandbox.command(&["flow", "run", "flow.json", "--jsonl"]);
    let out = std::fs::File::create(sandbox.path("out")).unwrap();
    let mut running = Running(command.stdout(Stdio::from(out)).spawn().unwrap());
    wait_for("the first event", || printed().contains("started").then_some(()));
    kill_process(Pid::from_child(&running.0), Signal::TERM).unwrap();
    assert_eq!(running.0.wait().unwrap().code(), Some(130));
    let record: Value = serde_json::from_str(printed().lines().last().unwrap()).unwrap();
    assert_eq!(record["aborted"], "it was stopped");
}

/// Three pages of two invoices, paged by script, whose rows differ only in their numbers.
const INVOICES: &str = "<title>Invoices</title><h1>Invoices</h1><table></table><button>Next</button><script>
    let page = 0;
    const row = (n) => `<tr><td>Invoice ${page}0${n}<td><form method=post action=/pay/${page}0${n}><button>Pay</button></form>`;
    const next = document.querySelector('button');
    next.onclick = () => { next.disabled = ++page == 3; document.querySelector('table').innerHTML = row(1) + row(2) };
    next.click();
</script>";

#[test]
fn a_list_that_is_paged_by_script_is_found_again_at_its_page_and_row() {
    let site = Server::new(|request| {
        Some(Reply::html(if request.method == "GET" { INVOICES } else { "<h1>Paid</h1>" }))
    });
    let pay = json!({"op": "for_each", "match": {"label": "^Pay"}, "body": [{"op": "click", "selector": "${item.selector}"}]});
    let mut flow = flow_at(&site, "/", json!([{"op": "paginate", "body": [pay]}]));
    flow["capabilities"] = json!({"allow_submit": true});
    let sandbox = Sandbox::new();
    sandbox.write("flow.json", flow.to_string());
    sandbox.run(&["flow", "run", "flow.json", "--allow-submit"]).success();
    assert_eq!(
        site.writes(),
        [101, 102, 201, 202, 301, 302].map(|number| format!("POST /pay/{number}"))
    );
}

#[test]
fn what_goes_wrong_on_the_way_is_not_passed_over() {
    let site = Server::new(|request| {
        match request.path.as_str() {
        "/go" => Some(Reply::redirect("/items/9/delete")),
        "/?page=2" => Some(Reply::new(500, "text/html", "<h1>Broken</h1>")),
        _ => Some(Reply::html(
            "<h1>Items</h1><form><label>PIN <input type=password name=pin></label><label>Admin <input type=checkbox name=admin></label>
            <button>Search</button></form><a href=/?page=2 rel=next>Next</a>",
        )),
    }
    });
    let sandbox = Sandbox::new();
    let run = |steps| {
        let mut flow = flow_at(&site, "/", steps);
        flow["inputs"] = json!({"admin": {"type": "boolean"}});
        sandbox.write("flow.json", flow.to_string());
        sandbox.run(&["flow", "run", "flow.json", "--json"]).json()
    };
    let record = run(json!([
        {"op": "fill", "label": "PIN", "value": "open sesame"},
        {"op": "check", "label": "Admin", "value": "${admin}"},
        {"op": "click", "text": "Search"},
        {"op": "goto", "url": "/go"},
    ]));
    assert!(record["status"] == "aborted" && !record.to_string().contains("sesame"), "{record:#}");
    let asked = Vec::from_iter(site.requests().into_iter().map(|request| request.path));
    assert!(
        asked.contains(&"/?pin=open+sesame".to_owned())
            && !asked.contains(&"/items/9/delete".to_owned()),
        "{asked:?}"
    );
    assert_eq!(
        run(json!([{"op": "paginate", "body": [{"op": "log", "message": "a page"}]}]))["status"],
        "aborted"
    );
}

#[test]
fn red_text_refuses_a_form_only_while_the_form_is_there() {
    let form =
        "<form method=post><label>Name <input name=name></label><button>Save</button></form>";
    let site = Server::new(move |request| {
        Some(Reply::html(match request.body.as_str() {
            "name=Ada" => "<h1>Accounts</h1><p class=text-danger style=color:red>Two invoices are overdue.</p>".to_owned(),
            "name=Bob" => format!("<p class=text-danger style=color:red>That name is taken.</p>{form}"),
            _ => form.to_owned(),
        }))
    });
    let steps = json!([
        {"op": "fill", "label": "Name", "value": "Bob"},
        {"op": "click", "text": "Save"},
        {"op": "fill", "label": "Name", "value": "Ada"},
        {"op": "click", "text": "Save"},
    ]);
    let flow = declaring("allow_submit", flow_at(&site, "/", steps));
    let record = run(&Sandbox::new(), &flow, &["--allow-submit"]);
    assert_eq!(told(&record, "click", "status"), ["error", "ok"], "{record:#}");
}

#[test]
fn a_run_that_is_stopped_after_its_form_went_out_says_so() {
    let site = Server::new(|request| match request.method.as_str() {
        "POST" => crate::crawl::harness::hang(),
        _ => Some(Reply::html(
            "<form method=post action=/kilns><label>Name <input name=n></label><button>Save</button></form>",
        )),
    });
    let steps = json!([
        {"op": "fill", "label": "Name", "value": "${Kiln name}"},
        {"op": "click", "text": "Save"},
    ]);
    let mut document = declaring("allow_submit", flow_at(&site, "/", steps));
    document["inputs"] = json!({"Kiln name": {"default": "Bertha"}});
    let sandbox = Sandbox::new();
    sandbox.write("flow.json", document.to_string());
    let line = ["flow", "run", "flow.json", "--allow-submit", "--json"];
    let mut held = Held::start(&mut sandbox.command(&line));
    let sent = wait_for("the form", || site.requests().into_iter().find(|it| it.method == "POST"));
    assert_eq!(sent.body, "n=Bertha");
    held.signal(Signal::TERM);
    let (code, printed, _) = held.finish();
    let record: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(code, Some(130));
    assert_eq!(
        record["aborted"],
        "it was stopped in steps[2], after POST /kilns had been sent, so the site may have changed"
    );
    assert_eq!(record["steps"].as_array().unwrap().last().unwrap()["sent"], json!(["POST /kilns"]));
}

#[test]
fn several_matches_an_unanswered_confirmation_and_a_login_page_are_warned_of() {
    let site = Server::new(|request| {
        Some(Reply::html(match request.path.as_str() {
            "/delete" => "<h1>Deleted</h1>",
            "/save" => "<title>Sign in</title><form method=post><label>Password <input type=password name=p></label><button>Sign in</button></form>",
            _ => "<h1>Kilns</h1><p>Bertha <button onclick=ask.showModal()>Delete</button><p>Clara <button>Delete</button>
                <form method=post action=/save><label>Name <input name=n></label><button>Save</button></form>
                <dialog id=ask><form method=post action=/delete><button>Yes, remove it</button></form></dialog>",
        }))
    });
    let steps = json!([
        {"op": "click", "text": "Delete"},
        {"op": "click", "text": "Yes, remove it"},
        {"op": "goto", "url": "/"},
        {"op": "click", "selector": "[onclick]"},
        {"op": "goto", "url": "/"},
        {"op": "click", "text": "Save"},
    ]);
    let flow = declaring("allow_submit", flow_at(&site, "/", steps));
    let record = run(&Sandbox::new(), &flow, &["--allow-submit"]);
    assert_eq!(record["status"], "ok", "{record:#}");
    assert_eq!(site.writes(), ["POST /delete", "POST /save"]);
    assert_eq!(
        record["warnings"],
        json!([
            "steps[1]: 2 controls match “Delete”, and the first was taken; a selector can name one",
            "steps[4]: “Delete” asked for a confirmation, and no step clicked “Yes, remove it”",
            "steps[6]: “Save” led to a login page, so the site may not have acted on it",
        ])
    );
}

#[test]
fn a_selector_that_cannot_be_parsed_aborts_and_is_named() {
    let (site, sandbox) = (archive(), Sandbox::new());
    for op in ["click", "wait"] {
        let flow = flow_at(&site, "/order.html", json!([{"op": op, "selector": "a["}]));
        let record = run(&sandbox, &flow, &[]);
        assert_eq!(told(&record, op, "status"), ["aborted"], "{record:#}");
        assert_eq!(told(&record, op, "message"), ["“a[” is not a CSS selector"]);
    }
}
