//! One definition of a site's tools behind the UTCP manual, MCP and HTTP.

use serde_json::{Value, json};

use super::depot::{Depot, HOSTILE_OPTION, fields};
use crate::support::{Sandbox, UtcpClient, python, repo};
use crate::surfaces::clients::{Mcp, Served};

fn tools(manual: &Value) -> &[Value] {
    manual["tools"].as_array().unwrap()
}

fn names(tools: &[Value]) -> Vec<&str> {
    tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn inputs<'m>(manual: &'m Value, name: &str) -> &'m Value {
    let tool = tools(manual).iter().find(|tool| tool["name"] == name);
    &tool.unwrap_or_else(|| panic!("no {name} in {:?}", names(tools(manual))))["inputs"]
}

fn manual(depot: &Depot, flags: &[&str]) -> Value {
    depot.sandbox.run(&[&["manual", "--site", &depot.server.host()], flags].concat()).json()
}

/// A client of each surface, with the same flags.
struct Clients {
    utcp: UtcpClient,
    mcp: Mcp,
    served: Served,
    host: String,
}

impl Clients {
    fn new(depot: &Depot, flags: &[&str]) -> Self {
        let (sandbox, host) = (&depot.sandbox, depot.server.host());
        let command = format!("pwg manual --site {host} {}", flags.join(" "));
        Self {
            utcp: UtcpClient::by_command(sandbox, &command),
            mcp: Mcp::new(sandbox, &[&["--site", &host], flags].concat()),
            served: Served::new(sandbox, &[&["--tools=act"], flags].concat()),
            host,
        }
    }

    fn post(&self, tool: &str, arguments: &Value) -> (u16, Value) {
        let line = format!("POST /sites/{}/api/{tool}", self.host);
        self.served.json(&line, &[], &arguments.to_string())
    }

    /// The result on each surface.
    fn call(&mut self, tool: &str, arguments: &Value) -> [Value; 3] {
        [
            self.utcp.call(tool, arguments.clone()),
            self.mcp.call(tool, arguments.clone())["structuredContent"].take(),
            self.post(tool, arguments).1,
        ]
    }
}

#[test]
fn actions_are_the_same_typed_tools_on_every_surface() {
    let depot = Depot::crawled(&[]);
    let whole = manual(&depot, &["--allow-writes"]);
    let create = inputs(&whole, "create_crate");
    assert_eq!(create["required"], json!(["title"]));
    for (path, expected) in [
        ("title/maxLength", json!(80)),
        ("code/pattern", json!(r"^(?:[A-Z]{2}\d+$)$")),
        ("seal/description", json!(r"“Seal”, matching “\p{L}+”.")),
        ("weight/type", json!("number")),
        ("weight/maximum", json!(900)),
        ("due/format", json!("date")),
        ("fragile/type", json!("boolean")),
        ("wrapping/enum", json!(["Straw", "none", HOSTILE_OPTION])),
        ("tags/items/enum", json!(["Dry", "Cold", "Upright"])),
        (
            "berth",
            json!({"type": "string", "description": "“Berth”, such as “North quay”, “South quay”."}),
        ),
        ("allow_submit/type", json!("boolean")),
    ] {
        assert_eq!(create.pointer(&format!("/properties/{path}")), Some(&expected), "{path}");
    }
    assert_eq!(inputs(&whole, "edit_crate")["required"], json!(["on"]));
    assert_eq!(inputs(&whole, "list_crates")["properties"]["limit"]["type"], "integer");

    let mut clients = Clients::new(&depot, &["--allow-writes"]);
    let get =
        |file: &str| clients.served.json(&format!("GET /sites/{}/{file}", clients.host), &[], "").1;
    let (described, listed) = (get("openapi.json"), clients.mcp.tools());
    assert_eq!(get("utcp"), whole);
    assert_eq!(names(&listed), names(tools(&whole)));
    assert_eq!(described["paths"].as_object().unwrap().len(), listed.len());
    for (tool, over_mcp) in tools(&whole).iter().zip(&listed) {
        let path = format!("/sites/{}/api/{}", clients.host, tool["name"].as_str().unwrap());
        let body = &described["paths"][path]["post"]["requestBody"]["content"]["application/json"];
        assert_eq!([&over_mcp["inputSchema"], &body["schema"]], [&tool["inputs"]; 2]);
        let writes = tool["inputs"]["properties"]["allow_submit"].is_object();
        assert_eq!(over_mcp["annotations"]["destructiveHint"], writes);
    }
    let file = depot.sandbox.write("openapi.json", described.to_string());
    let mut validator = depot.sandbox.program(python("clients"));
    depot.sandbox.finish(validator.args(["-m", "openapi_spec_validator"]).arg(file)).success();

    assert_eq!(names(tools(&manual(&depot, &["--area=docks"]))), ["list_docks"]);
    let edits = manual(&depot, &["--allow-writes", "--kind=edit"]);
    assert_eq!((names(tools(&edits)), &get("utcp?kind=edit")), (vec!["edit_crate"], &edits));
    assert_eq!(get("utcp?area=absent")["status"], "invalid_args");

    for found in clients.call("list_crates", &json!({"query": "oil", "limit": 5})) {
        assert_eq!(found["data"]["rows"].as_array().map(Vec::len), Some(1), "{found:#}");
        assert_eq!(found["data"]["rows"][0]["Crate"], "Lamp oil");
    }
}

#[test]
fn a_write_needs_the_operator_and_the_call() {
    let depot = Depot::crawled(&[]);
    let (sandbox, host) = (&depot.sandbox, depot.server.host());
    assert!(!manual(&depot, &[]).to_string().contains("allow_submit"));
    let asked = json!({"on": "Lamp oil", "allow_submit": true});
    let mut closed = Clients::new(&depot, &[]);
    let by_hand = ["call-site", "--site", &host, "seal_crate", "on=1", "allow_submit=true"];
    for refused in [
        sandbox.run(&by_hand).json(),
        closed.mcp.call("seal_crate", asked.clone())["structuredContent"].take(),
        closed.post("seal_crate", &asked).1,
        Served::new(sandbox, &[]).json(&format!("POST /sites/{host}/api/list_docks"), &[], "").1,
    ] {
        assert_eq!(refused["status"], "forbidden", "{refused}");
    }

    let mut open = Clients::new(&depot, &["--allow-writes"]);
    for held in open.call("seal_crate", &json!({"on": "Lamp oil"})) {
        assert_eq!(held["status"], "not_sent", "{held:#}");
        assert!(!held.to_string().contains("--"), "a flag is named in {held:#}");
    }
    for (tool, arguments, status) in [
        ("seal_crate", json!({"allow_submit": true}), "record_required"),
        ("create_crate", json!({"allow_submit": true}), "invalid_args"),
        ("create_crate", json!({"title": "a", "fragile": "maybe"}), "invalid_args"),
        ("create_crate", json!({"title": "a", "weight": "heavy"}), "invalid_args"),
        ("create_crate", json!({"title": "a", "allow_submit": true, "dry_run": true}), "ok"),
        ("upload_manifest", json!({"manifest": "a.csv", "allow_submit": true}), "forbidden"),
    ] {
        for result in open.call(tool, &arguments) {
            assert_eq!(result["status"], status, "{tool} {arguments}: {result:#}");
        }
    }
    assert!(depot.posts().is_empty());
    for sent in open.call("seal_crate", &asked) {
        assert_eq!(sent["submitted"], true, "{sent:#}");
    }
    assert_eq!(Vec::from_iter(depot.posts().into_iter().map(|it| it.path)), ["/crates/1/seal"; 3]);
}

#[test]
fn text_from_the_site_and_from_the_caller_stays_text() {
    let depot = Depot::crawled(&["--profile=clerk"]);
    let (sandbox, host) = (&depot.sandbox, depot.server.host());
    sandbox.write("our files/goods.csv", "rope,3");
    let flags = ["--profile=clerk", "--allow-writes", "--allow-dir=our files", "--out=depot.json"];
    sandbox.run(&[&["manual", "--site", &host], &flags[..]].concat()).success();
    let text = sandbox.read("depot.json");
    assert!(!text.contains('$'));
    let manual: Value = text.parse().unwrap();
    let arguments = inputs(&manual, "create_crate")["properties"].as_object().unwrap();
    let mark = arguments.keys().find(|name| name.starts_with("mark")).unwrap();
    let mut client = UtcpClient::new(
        sandbox,
        json!({"call_template_type": "file", "file_path": "depot.json", "allowed_communication_protocols": ["cli"]}),
    );

    let typed = "--help $(touch hacked) ${HOME} a=b --button";
    let done = client.call(
        "create_crate",
        json!({
            "title": typed, mark: "$PATH", "wrapping": HOSTILE_OPTION, "tags": "[\"Cold\"]", "weight": 2.5,
            "fragile": true, "due": "2030-01-31", "note": null, "allow_submit": true,
        }),
    );
    assert_eq!(done["submitted"], true, "{done:#}");
    let expected = json!({
        "title": typed, "code": "", "seal": "", "weight": "2.5", "due": "2030-01-31", "fragile": "on",
        "wrapping": HOSTILE_OPTION, "tags": "Cold", "berth": "North quay", "mark": "$PATH", "note": "",
    });
    assert_eq!(fields(&depot.posts()[0]), expected);
    client.call("create_crate", json!({"title": "a", "wrapping": "none", "allow_submit": true}));
    assert_eq!(fields(&depot.posts()[1])["wrapping"], "None");
    let refused = client.call("create_crate", json!({"title": "a", "wrapping": "” --button “"}));
    assert!(refused["error"].as_str().unwrap().contains("” --button “"), "{refused:#}");

    client.call("upload_manifest", json!({"manifest": "goods.csv", "allow_submit": true}));
    assert!(depot.posts()[2].body.contains("rope,3"));
    assert!(!sandbox.path("hacked").exists());

    let mut mcp = Mcp::new(sandbox, &["--site", &host, "--profile=clerk"]);
    assert_eq!(mcp.call("list_docks", json!({}))["structuredContent"]["status"], "ok");
    let served = Served::new(sandbox, &["--tools=act"]);
    let sites = |query: &str| served.json(&format!("GET /sites{query}"), &[], "").1["sites"].take();
    assert_eq!(sites(""), json!([]));
    let line = format!("GET {}", sites("?profile=clerk")[0]["utcp"].as_str().unwrap());
    assert!(served.json(&line, &[], "").1.to_string().contains("--profile=clerk"));
}

#[test]
fn an_odd_host_stays_one_word_of_a_command() {
    let sandbox = Sandbox::new();
    let graph = repo("fixtures/graphs/nursery.json");
    // A shell would expand the first to this file's name, and a parser take the second for a flag.
    sandbox.write("--site=1:81", "");
    for host in ["[::1]:81", "-x.test"] {
        sandbox.run(&["import", graph.to_str().unwrap(), &format!("--host={host}")]).success();
        let command = format!("pwg manual --allow-writes --kind=create '--site={host}'");
        let mut client = UtcpClient::by_command(&sandbox, &command);
        let done = client.call("create_plant", json!({"name": "Fern", "dry_run": true}));
        assert_eq!(done["action_id"], "create_plant", "{done:#}");
    }
    for host in ["$(touch hacked)", "a'b.test", "a$b.test"] {
        assert!(sandbox.run(&["manual", "--site", host]).stderr.contains("host"), "{host}");
    }
}

#[test]
fn after_a_new_crawl_a_tool_says_what_has_gone() {
    let depot = Depot::crawled(&[]);
    let mut clients = Clients::new(&depot, &["--allow-writes"]);
    assert!(names(&clients.mcp.tools()).contains(&"seal_crate"));
    depot.change();
    let asked = json!({"on": "Lamp oil", "allow_submit": true});
    for gone in clients.call("seal_crate", &asked) {
        assert_eq!(gone["status"], "unknown_action", "{gone:#}");
    }
    assert_eq!(clients.post("seal_crate", &asked).0, 404);
    for refused in
        clients.call("create_crate", &json!({"title": "a", "note": "b", "allow_submit": true}))
    {
        assert_eq!(refused["error"], "there is no argument called note", "{refused:#}");
    }
    assert!(depot.posts().is_empty());
    let done = clients.utcp.call("create_crate", json!({"title": "a", "allow_submit": true}));
    assert_eq!(done["submitted"], true, "{done:#}");
}
