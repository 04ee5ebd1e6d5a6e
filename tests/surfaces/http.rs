//! `pwg serve`: the tools' routes, the SPARQL endpoint, and whom they answer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::clients::Served;
use crate::support::{Sandbox, Server, python, repo, wait_for};

const SUMMARY: &str = "GET /api/graph_summary?host=nursery.test";

#[test]
fn the_offered_tools_are_described_in_valid_openapi_and_in_the_manual() {
    let sandbox = Sandbox::new();
    let served = Served::new(&sandbox, &["--tools", "crawl,act,live"]);
    let (description, manual) =
        (served.json("GET /openapi.json", &[], "").1, served.json("GET /utcp", &[], "").1);
    assert_eq!(manual, sandbox.run(&["manual"]).json());
    let route = |tool: &Value| format!("/api/{}", tool["name"].as_str().unwrap());
    let routes = Vec::from_iter(manual["tools"].as_array().unwrap().iter().map(route));
    assert_eq!(Vec::from_iter(description["paths"].as_object().unwrap().keys().cloned()), routes);

    let file = sandbox.write("openapi.json", description.to_string());
    let mut validator = sandbox.program(python("clients"));
    sandbox.finish(validator.args(["-m", "openapi_spec_validator"]).arg(file)).success();
}

#[test]
fn each_wrong_request_gets_its_code_and_a_status() {
    let sandbox = Sandbox::with_nursery();
    let served = Served::new(&sandbox, &["--disable-show"]);
    let (code, found) =
        served.json("GET /api/find_content?host=nursery.test&text=sea&limit=1", &[], "");
    assert_eq!((code, &found["shown"]), (200, &json!(1)));
    for (line, body, code, status) in [
        ("POST /api/howto", "{", 400, "invalid_args"),
        ("POST /api/howto", "[]", 400, "invalid_args"),
        ("GET /api/howto?host=nursery.test", "", 400, "invalid_args"),
        (
            "GET /api/link_paths?host=nursery.test&frm=a&to=b&max_paths=1001",
            "",
            400,
            "invalid_args",
        ),
        (
            "GET /sparql?query=tables&named-graph-uri=urn:pwg:site:nursery.test",
            "",
            400,
            "invalid_args",
        ),
        (
            "GET /sparql?query=ASK+FROM+pwg:a+%7B%7D&default-graph-uri=urn:pwg:site:nursery.test",
            "",
            400,
            "invalid_args",
        ),
        ("POST /app/show", "{}", 403, "forbidden"),
        ("GET /api/howto?hots=a", "", 400, "invalid_args"),
        ("GET /api/list_forms?host=absent.test", "", 404, "no_cache_for_host"),
        ("POST /api/list_forms", r#"{"graph": "a.json"}"#, 403, "forbidden"),
        ("POST /api/crawl", "{}", 403, "forbidden"),
        ("POST /api/absent", "{}", 404, "unknown_tool"),
        ("PUT /api/howto", "{}", 405, "method_not_allowed"),
        ("GET /assets/absent.js", "", 404, "not_found"),
        ("GET /absent", "", 404, "not_found"),
        ("GET /sparql", "", 400, "invalid_args"),
        ("POST /sparql", "ASK {}", 415, "unsupported_media_type"),
    ] {
        let (got, answer) = served.json(line, &[], body);
        assert_eq!((got, &answer["status"]), (code, &json!(status)), "{line}: {answer}");
    }
    for (accept, kind) in [
        ("image/png, text/tab-separated-values;q=0.5, text/csv;q=0.9", "text/csv"),
        ("text/*", "text/csv"),
        ("application/sparql-results+json;q=0, */*", "application/sparql-results+xml"),
    ] {
        let answer =
            served.send("GET /sparql/nursery.test?query=tables", &[("accept", accept)], "");
        assert!(answer.headers()["content-type"].to_str().unwrap().starts_with(kind), "{accept}");
    }
    assert_eq!(served.json("GET /sparql?query=tables", &[("accept", "image/png")], "").0, 406);
}

#[test]
fn sparqlwrapper_reads_in_every_way_and_cannot_write() {
    let sandbox = Sandbox::with_nursery();
    let served = Served::new(&sandbox, &[]);
    let mut client = sandbox.program(python("clients"));
    client.arg(repo("tests/clients/sparql_client.py")).arg(served.at("/sparql"));
    let got: Value = sandbox.finish(&mut client).success().stdout.parse().unwrap();

    let query = "SELECT ?url { [] a pwg:State ; schema:url ?url } ORDER BY ?url";
    let rows = served.call("sparql", &json!({"host": "nursery.test", "query": query}));
    let urls = Vec::from_iter(rows["rows"].as_array().unwrap().iter().map(|row| &row["url"]));
    assert!(urls.len() > 2);
    for (way, found) in got["select"].as_object().unwrap() {
        assert_eq!(found, &json!(urls), "{way}");
    }
    assert_eq!(got["triples"], json!([urls.len(), urls.len()]));
    assert_eq!(got["turtle"], urls.len());
    assert_eq!(json!([got["ask"], got["mistake"], got["update"]]), json!([true, 400, [403, 403]]));
}

#[test]
fn other_names_and_other_sites_pages_are_refused() {
    let sandbox = Sandbox::with_nursery();
    let shared = Served::new(&sandbox, &["--allow-host", "maps.test"]);
    let token = format!("Bearer {}", shared.url.split_once("#token=").unwrap().1);
    for (sent, code) in [("", 401), (token.as_str(), 200)] {
        assert_eq!(
            shared.json(SUMMARY, &[("host", "maps.test"), ("authorization", sent)], "").0,
            code
        );
    }
    let served = Served::new(&sandbox, &[]);
    let own = served.at("");
    for (header, code) in [
        (("host", "localhost:9"), 200),
        (("host", "other.test"), 403),
        (("host", "localhost.other.test"), 403),
        (("origin", own.as_str()), 200),
        (("origin", "http://other.test"), 403),
        (("origin", "http://127.0.0.1:9"), 403),
        (("origin", "null"), 403),
        (("sec-fetch-site", "cross-site"), 403),
    ] {
        assert_eq!(served.json(SUMMARY, &[header], "").0, code, "{header:?}");
    }
    let page = served.send("GET /", &[("sec-fetch-site", "cross-site")], "");
    assert_eq!(page.status(), 200);
    assert!(
        page.headers()["content-security-policy"].to_str().unwrap().contains("default-src 'none'")
    );
}

#[test]
fn with_a_token_only_the_apps_own_files_are_open() {
    let sandbox = Sandbox::with_nursery();
    let served = Served::new(&sandbox, &["--token", "open+sesame"]);
    assert_eq!(served.url, served.at("/#token=open%2Bsesame"));
    for line in
        [SUMMARY, "GET /utcp", "GET /openapi.json", "GET /sparql?query=tables", "GET /app/sites"]
    {
        for (sent, code) in [("", 401), ("Bearer open", 401), ("Bearer open+sesame", 200)] {
            assert_eq!(served.json(line, &[("authorization", sent)], "").0, code, "{line} {sent}");
        }
    }
    assert_eq!(served.send("GET /assets/main.js", &[], "").status(), 200);
}

#[test]
fn a_body_that_is_too_large_or_never_comes_is_refused() {
    let sandbox = Sandbox::with_nursery();
    let served = Served::new(&sandbox, &[]);
    for (declared, sent, code) in [((1 << 20) + 1, (1 << 20) + 1, "413"), (10, 1, "408")] {
        let mut stream = TcpStream::connect(&served.authority).unwrap();
        let head = "POST /api/howto HTTP/1.1\r\nhost: localhost\r\ncontent-length";
        stream
            .write_all(format!("{head}: {declared}\r\n\r\n{}", " ".repeat(sent)).as_bytes())
            .unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(String::from_utf8_lossy(&start), format!("HTTP/1.1 {code}"));
    }
    assert_eq!(served.json(SUMMARY, &[], "").0, 200);
}

#[test]
fn a_streamed_crawl_reports_progress_and_stops_when_its_caller_leaves() {
    let (sandbox, site) = (Sandbox::new(), Server::endless());
    let served = Served::new(&sandbox, &["--enable-crawl"]);
    assert_eq!(served.json("GET /api/job_stop?job=a", &[], "").0, 405);

    let arguments = json!({"start": site.url("/chapter-1")}).to_string();
    let response =
        served.send("POST /api/crawl", &[("accept", "application/x-ndjson")], &arguments);
    let found = |line: &Value| line["progress"]["detail"]["states"].as_u64() > Some(0);
    let lines = BufReader::new(response.into_body().into_reader()).lines();
    assert!(lines.map(|line| line.unwrap().parse().unwrap()).any(|line| found(&line)));

    let ended = wait_for("the job to stop", || {
        let state = served.call("job_status", &json!({"wait_seconds": 5}));
        (state["status"] != "running").then_some(state)
    });
    assert_eq!(ended["report"]["stopped"], "stopped", "{ended}");
}

#[test]
fn every_file_of_the_app_is_compiled_in() {
    let sandbox = Sandbox::new();
    let (served, top) = (Served::new(&sandbox, &[]), repo("src/web/app"));
    let mut paths = vec![top.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "js" || it == "css") {
            let line = format!("GET /assets/{}", path.strip_prefix(&top).unwrap().display());
            assert_eq!(served.send(&line, &[], "").status(), 200, "{line}");
        }
    }
}

#[test]
fn a_login_config_is_used_only_if_the_operator_names_it() {
    let (sandbox, site) = (Sandbox::new(), Server::new(|_| None));
    sandbox.write("ours.json", "{");
    sandbox.write("open/fetched.json", "{}");
    let served =
        Served::new(&sandbox, &["--enable-crawl", "--allow-dir=open", "--allow-login=ours.json"]);
    let crawl = |file| served.call("crawl", &json!({"start": site.url("/"), "login_config": file}));
    assert_eq!(crawl("fetched.json")["status"], "forbidden");
    assert_eq!(crawl("ours.json")["cause"], "invalid_login_config");
    assert!(site.requests().is_empty());
}
