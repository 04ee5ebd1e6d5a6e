//! The limits on files, questions and pages, tried from beyond. The caps on memory and time only
//! turn a blow-up or a hang into a failure. SPARQL, HTTP and flow runs have theirs in their own tests.

use std::fs::File;
use std::process::Command;

use serde_json::{Value, json};

use crate::crawl::harness::{Crawl, arguments, items, link, page};
use crate::input::assert_says;
use crate::support::{Output, Reply, Sandbox, Server};

/// `pwg`, with 2 GiB of data for each process, and five minutes.
fn capped(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.program("sh");
    command.args(["-c", r#"ulimit -d 2097152 && exec timeout 300 pwg "$@""#, "sh"]).args(args);
    command
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Output {
    sandbox.finish(&mut capped(sandbox, args))
}

fn crawl<'a>(sandbox: &'a Sandbox, site: &Server, flags: &[&str]) -> Crawl<'a> {
    Crawl::read(sandbox, &run(sandbox, &arguments(&site.url("/"), flags)).success().stdout)
}

#[track_caller]
fn assert_warns(result: &Value, parts: &[&str]) {
    let warnings = result["warnings"].to_string();
    assert!(parts.iter().all(|part| warnings.contains(part)), "no {parts:?} in {warnings}");
}

fn nested(open: &str, core: &str, close: &str, levels: usize) -> String {
    [&open.repeat(levels), core, &close.repeat(levels)].concat()
}

fn numbered(count: usize, markup: impl Fn(usize) -> String) -> String {
    (0..count).map(markup).collect()
}

#[test]
fn a_huge_or_endless_file_is_refused() {
    let sandbox = Sandbox::with_nursery();
    let huge = File::options().append(true).open(sandbox.write("huge.json", "{ ")).unwrap();
    huge.set_len(8 << 30).unwrap(); // A hole, which takes no room.
    for file in ["huge.json", "/dev/zero"] {
        for command in [
            &["flow", "validate", file][..],
            &["login", "--config", file],
            &["audit", "--sites", file],
            &["sparql", "--file", file],
            &["cypher", "--file", file],
        ] {
            assert_says(&run(&sandbox, command), &[file, "over the limit of 16 MiB"]);
        }
    }
    for command in
        [&["flow", "validate", "-"][..], &["sparql"], &["secret", "set", "a", "--origin=a.test"]]
    {
        let output =
            sandbox.finish(capped(&sandbox, command).stdin(File::open("/dev/zero").unwrap()));
        assert_says(&output, &["over the limit of 16 MiB"]);
    }
    assert_says(&run(&sandbox, &["import", "huge.json"]), &["over the limit of 1024 MiB"]);
    assert_says(&run(&sandbox, &["import", "/dev/zero"]), &["/dev/zero", "not text"]);
}

#[test]
fn deep_nesting_is_refused() {
    let sandbox = Sandbox::with_nursery();
    sandbox.write("deep.json", nested(r#"{"states":["#, "", "]}", 100_000));
    for command in ["flow validate", "login --config", "audit --sites", "import"] {
        let command = Vec::from_iter(command.split(' ').chain(["deep.json"]));
        assert_says(&run(&sandbox, &command), &["deep.json", "line 1", "128 levels"]);
    }
    sandbox.write("deep.jsonld", nested(r#"{"urn:a":"#, "1", "}", 50_000));
    assert_says(&run(&sandbox, &["import", "deep.jsonld"]), &["deep.jsonld", "128 levels"]);
    let steps = nested(r#"[{"op": "paginate", "body": "#, "[]", "}]", 50);
    sandbox.write("flow.json", format!(r#"{{"name": "deep", "steps": {steps}}}"#));
    assert_says(&run(&sandbox, &["flow", "validate", "flow.json"]), &["at most 6 levels"]);
    for (pattern, cause) in [
        (nested("(", "a", ")", 10_000), "nested parentheses"),
        (nested("(", "a", "){99}", 9), "size limit"),
    ] {
        assert_says(&run(&sandbox, &["howto", "--match", &pattern]), &[cause]);
    }
    let triple = |object: String| format!("<urn:pwg:site:a> <urn:a> {object} .");
    for (name, text) in [
        ("boxes.ttl", triple(nested("[ <urn:a> ", "1", " ]", 100_000))),
        ("lists.ttl", triple(nested("(", "1", ")", 100_000))),
        ("terms.ttl", triple(nested("<<( <urn:a> <urn:a> ", "1", " )>>", 100_000))),
    ] {
        sandbox.write(name, text);
        assert_says(&run(&sandbox, &["import", name]), &[name]);
    }
}

#[test]
fn a_huge_question_is_answered_from_its_first_words_and_says_so() {
    let sandbox = Sandbox::with_nursery();
    let words = numbered(10_000, |number| format!("word{number} "));
    for [tool, flag] in [["howto", "--goal"], ["find_content", "--text"]] {
        let ask =
            |text: &str| run(&sandbox, &["query", tool, "--host=nursery.test", flag, text]).json();
        for text in [&words, &"海".repeat(30_000)] {
            assert_warns(&ask(text), &["only its first words count"]);
        }
    }
}

#[test]
fn a_huge_mcp_message_is_refused_and_the_next_is_answered() {
    let sandbox = Sandbox::new();
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let call = |id: u8, method: &str, params: Value| {
        format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    };
    let huge = json!({"name": "howto", "arguments": {"goal": "a".repeat(17 << 20)}});
    let calls =
        [call(1, "initialize", client), call(2, "tools/call", huge), call(3, "ping", json!({}))];
    let input = File::open(sandbox.write("calls", calls.concat())).unwrap();
    let output = sandbox.finish(capped(&sandbox, &["mcp"]).stdin(input)).success();
    let replies = Vec::from_iter(output.stdout.lines().map(|line| line.parse::<Value>().unwrap()));
    assert_eq!((&replies[1]["id"], &replies[1]["error"]["code"]), (&json!(2), &json!(-32600)));
    assert_eq!((&replies[2]["id"], &replies[2]["result"]), (&json!(3), &json!({})));
}

fn gzip(text: String) -> Reply {
    let mut packed = Vec::new();
    let mut packer = flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::fast());
    std::io::copy(&mut packer, &mut packed).unwrap();
    Reply::new(200, "application/gzip", packed)
}

#[test]
fn a_sitemap_or_robots_file_that_is_not_read_whole_is_reported() {
    let site = Server::new(|request| {
        let body = match request.path.as_str() {
            "/" => return Some(page("Home", link("/private", "Private"))),
            "/robots.txt" => {
                let maps = [
                    "laughs",
                    "cut",
                    "huge",
                    "bomb",
                    "nodes",
                    "deep",
                    "gone",
                    "/a.invalid/",
                    "many",
                ];
                let maps = maps.map(|name| format!("Sitemap: /{name}\n")).concat();
                format!("{maps}User-agent: *\nDisallow: /p\n{}", "# filler\n".repeat(200_000))
            }
            "/laughs" => {
                let entities = numbered(30, |at| format!("<!ENTITY a{} '&a{at};&a{at};'>", at + 1));
                format!("<!DOCTYPE urlset [<!ENTITY a0 'ha'>{entities}]><urlset>&a30;</urlset>")
            }
            "/cut" => return Some(Reply::new(200, "application/gzip", b"\x1f\x8b\x08")),
            "/huge" => " ".repeat(51 << 20),
            "/bomb" => return Some(gzip(" ".repeat(51 << 20))),
            "/nodes" => format!("<urlset>{}</urlset>", "<a/>".repeat(2_100_000)),
            "/deep" => nested("<a>", "", "</a>", 200_000),
            "/many" => {
                let pages =
                    numbered(50_001, |at| format!("<url><loc>http://a.invalid/{at}</loc></url>"));
                return Some(gzip(format!("<urlset>{pages}</urlset>")));
            }
            _ => return None,
        };
        Some(Reply::new(200, "text/plain", body))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &site, &[]);
    assert_eq!(crawl.paths(), ["/"]);
    assert_warns(
        &crawl.report,
        &[
            "/laughs was not read: it has a DOCTYPE",
            "/cut was not read: it is not gzip",
            "/bomb was not read: it is over the limit of 50 MiB",
            "a.invalid/ was not read: it is on another host",
            "/huge was not read: it is over the limit of 50 MiB",
            "/nodes was not read: it is over the limit of 2000000 XML nodes",
            "/gone was not read: the server answered 404",
            "Only 50000 pages were taken",
            "robots.txt may not have been obeyed: it is over the limit of 1000 KiB",
        ],
    );
}

#[test]
fn a_page_over_a_limit_is_cut_and_the_report_says_where() {
    let site = Server::new(|request| {
        let body = match request.path.as_str() {
            "/" => ["rows", "form", "log", "crowd"].map(|name| link(name, name)).concat(),
            "/rows" => format!("<table>{}", numbered(10_001, |at| format!("<tr><td>Row {at}"))),
            "/form" => {
                let towns = numbered(10_001, |at| format!("<option>Town {at}"));
                let fields = numbered(1000, |at| format!("<input aria-label=Field{at}>"));
                format!("<form><select aria-label=Town>{towns}</select>{fields}</form>")
            }
            "/log" => {
                let log = format!("Opening {}", format!("{}\n", "-".repeat(999)).repeat(2001));
                format!("{}<pre>{log}</pre>", nested("<div>", "Deep", "</div>", 450))
            }
            "/crowd" => {
                format!("<style>desc {{display: none}}</style>{}", "<desc></desc>".repeat(500_000))
            }
            _ => return None,
        };
        Some(page(&request.path, body))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &site, &["--nav-timeout=200"]);
    assert_warns(
        &crawl.report,
        &[
            "/rows is over a limit. Only 10000 of 10001 rows",
            "/form is over a limit. Only 1000 of a form's 1001 fields",
            "Only 10000 of 10001 options were kept in “Town”",
            "/log is over a limit. What is nested more than 400 levels",
            "Only the first 2000000 characters",
            "/crowd is over a limit. Only the first 500000 elements",
        ],
    );
    assert!(crawl.holds("Row 9999") && crawl.holds("Opening"));
    let town = &crawl.control("form")["form"]["fields"][0];
    assert_eq!((items(&town["options"]).len(), &town["more_options"]), (300, &json!(9700)));
}

#[test]
fn a_cut_in_a_dialog_is_reported_and_a_flow_warns_of_one() {
    let site = Server::new(|_| {
        let rows = numbered(5, |at| format!("<tr><td>Parcel {at}"));
        let dialog = format!("<dialog id=box><h2>Parcels</h2><table>{rows}</table></dialog>");
        Some(page("Depot", format!("<button onclick=box.showModal()>Parcels</button>{dialog}")))
    });
    let sandbox = Sandbox::new();
    assert_warns(&crawl(&sandbox, &site, &["--max-rows=3"]).report, &["Only 3 of 5 rows"]);

    let deep =
        Server::new(|_| Some(page("Deep", nested("<div>", "<ul><li>a<li>b", "</div>", 450))));
    let steps = json!([{"op": "goto", "url": deep.url("/")}, {"op": "collect", "into": "rows"}]);
    sandbox.write("flow.json", json!({"name": "deep", "steps": steps}).to_string());
    let record = run(&sandbox, &["flow", "run", "flow.json", "--json"]).json();
    assert_warns(&record, &["steps[1]", "more than 400 levels"]);
}

#[test]
fn long_urls_and_values_are_cut_and_a_cut_url_is_never_asked_for() {
    let site = Server::new(|request| {
        let long = "x".repeat(9000);
        let body = match request.path.as_str() {
            "/" => {
                let huge = numbered(3, |at| link(format!("/huge/{at}?{}", "x".repeat(1 << 20)), "Huge"));
                let others = ["values", "crowd", "moves"].map(|name| link(name, name)).concat();
                format!(
                    "{huge}{others}{}<button onclick=\"location = '/huge/{long}'\">Gallery</button>
                    <a href='data:text/plain,{long}' download=notes.txt>Notes</a>",
                    link(format!("/fits/{}", "y".repeat(7000)), "Fits")
                )
            }
            "/values" => format!(
                "<form><input aria-label=Town name={long} placeholder={long} id={long}></form>
                <x-{long}><button class={long} data-testid={long} role={long}>Save</button></x-{long}>"
            ),
            "/crowd" => numbered(1100, |at| link(format!("mailto:{at}{}", &long[..7900]), at)),
            "/moves" => format!("<p>Editor<script>history.replaceState(0, '', '#{long}')</script>"),
            path if path.starts_with("/fits/") => "<p>Still reached".to_owned(),
            _ => return None,
        };
        Some(page(&request.path[..request.path.len().min(10)], body))
    });
    let sandbox = Sandbox::new();
    let crawl = crawl(&sandbox, &site, &[]);
    assert_warns(
        &crawl.report,
        &[
            "URL of more than 8000 characters were left out: 3, the first being “Huge”",
            "/values is over a limit. Values of more than 3000 characters were shortened: 3",
            "/crowd is over a limit. The controls have more than 8000000 characters in all",
            "/moves is over a limit. It moved to a URL of more than 8000 characters",
        ],
    );
    assert!(!site.requests().iter().any(|request| request.path.starts_with("/huge")));
    assert!(crawl.holds("Still reached") && crawl.holds("Editor"));
    let ask = |query| run(&sandbox, &["sparql", "--json", query]).json()["rows"].clone();
    let longest =
        "SELECT ?p { ?s ?p ?o FILTER (STRLEN(STR(?o)) > 8000 && CONTAINS(STR(?o), 'xxx')) }";
    assert_eq!(ask(longest), json!([]));
    let skipped = "SELECT ?name ?why { VALUES ?name { 'Gallery' 'Notes' } [] rdfs:label ?name ; pwg:skipped ?why } ORDER BY ?name";
    assert_eq!(
        ask(skipped),
        json!([{"name": "Gallery", "why": "excluded"}, {"name": "Notes", "why": "download"}])
    );
}
