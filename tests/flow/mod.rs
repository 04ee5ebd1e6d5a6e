//! Flows: their documents, and runs in a real browser on a small archive.

mod documents;
mod downloads;
mod ledger;
mod steps;
mod tools;

use serde_json::{Value, json};

use crate::support::{Output, Reply, Request, Sandbox, Server, repo};

/// How many pages of three files the list of reports has.
const PAGES: usize = 3;

/// The archive. Its files need the cookie that its pages set, and each holds its own name.
fn archive() -> Server {
    Server::new(answer)
}

fn answer(request: &Request) -> Option<Reply> {
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let is_member =
        request.header("Cookie").is_some_and(|cookie| cookie.contains("session=member"));
    let page = |reply: Reply| reply.header("Set-Cookie", "session=member; Path=/; HttpOnly");
    Some(match (path, path.strip_prefix("/files/")) {
        ("/reports", _) => page(reports(query.trim_start_matches("page=").parse().unwrap_or(1))),
        (_, Some(name)) if is_member => Reply::new(200, content_type(name), name),
        (_, Some(_)) | ("/members-only.pdf", _) => Reply::redirect("/gate"),
        ("/gate", _) => {
            Reply::html("<title>Welcome</title><form><input name=user><input type=password></form>")
        }
        ("/soon", _) => {
            Reply::html("<meta http-equiv=refresh content='3; url=/files/soon.csv?a=b'>")
        }
        ("/export", _) => Reply::new(200, "text/csv", "exported"),
        ("/orders", _) if request.body.contains("customer=Nobody") => Reply::new(
            422,
            "text/html",
            "<h1>New order</h1><p role=alert class=error>No such customer</p>",
        ),
        _ if request.method == "POST" => Reply::html("<h1>Thank you</h1>"),
        _ => page(Reply::file(&repo("fixtures/flows"), request)?),
    })
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("pdf") => "application/pdf",
        Some("png") => "image/png",
        Some("txt" | "csv") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}

fn reports(page: usize) -> Reply {
    let row =
        |n| format!("<tr><td>Report {n}<td><a href=/files/report-{n}.pdf>Download report {n}</a>");
    let rows: String = (page * 3 - 2..=page * 3).map(row).collect();
    let next =
        if page < PAGES { format!("<a href=?page={}>Next</a>", page + 1) } else { String::new() };
    Reply::html(format!("<title>Reports</title><h1>Reports</h1><table>{rows}</table><p>{next}"))
}

/// A flow that begins at a page of a site.
fn flow_at(site: &Server, path: &str, steps: Value) -> Value {
    let mut all = vec![json!({"op": "goto", "url": site.url(path)})];
    all.extend(steps.as_array().unwrap().iter().cloned());
    json!({"name": "trial", "steps": all})
}

/// The steps that download every file of every page.
fn download_all() -> Value {
    let each = json!({"op": "download", "href": "${item.href}"});
    json!([{"op": "paginate", "body": [{"op": "for_each", "match": {"kind": "download"}, "body": [each]}]}])
}

/// Runs `pwg flow COMMAND` on a document.
fn pwg_flow(sandbox: &Sandbox, command: &str, document: &Value, flags: &[&str]) -> Output {
    sandbox.write("flow.json", document.to_string());
    sandbox.run(&[&["flow", command, "flow.json"], flags].concat())
}

/// Runs a flow, checks that its exit code fits its status, and gives its record.
#[track_caller]
fn run(sandbox: &Sandbox, document: &Value, flags: &[&str]) -> Value {
    let output = pwg_flow(sandbox, "run", document, &[&["--json"], flags].concat());
    let record = output.json();
    assert_eq!(output.code, i32::from(record["status"] != "ok"), "{output}");
    record
}

/// One key of each event of an op, as text.
fn told<'a>(record: &'a Value, op: &str, key: &str) -> Vec<&'a str> {
    let events = record["steps"].as_array().unwrap().iter().filter(|event| event["op"] == op);
    events.map(|event| event[key].as_str().unwrap_or_default()).collect()
}

/// The name and the content of each file that a run downloaded.
fn files(record: &Value) -> Vec<(&str, String)> {
    let artifacts = record["artifacts"].as_array().unwrap().iter();
    let read = |path: &Value| std::fs::read_to_string(path.as_str().unwrap()).unwrap();
    artifacts.map(|file| (file["name"].as_str().unwrap(), read(&file["path"]))).collect()
}
