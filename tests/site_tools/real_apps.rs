//! Everyday tasks in real apps, each in one call of the reference UTCP client with the site's manual
//! alone. The app's own API or database says whether they were done.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{APP_PASSWORD, AuditApp, Django, UtcpClient};

/// A client that knows an app only from its manual.
struct Agent {
    client: UtcpClient,
    manual: Value,
}

impl Agent {
    fn after_crawling(app: &AuditApp, path: &str, flags: &[&str]) -> Self {
        app.sandbox.run(&[&["crawl", &app.url(path), "--no-sitemap"], flags].concat()).success();
        let arguments = ["manual", "--site", &app.host(), "--allow-writes"];
        let client = UtcpClient::by_command(&app.sandbox, &format!("pwg {}", arguments.join(" ")));
        Self { client, manual: app.sandbox.run(&arguments).json() }
    }

    /// The name of the first tool of a kind whose entry in the manual has a text.
    #[track_caller]
    fn tool_with(&self, kind: &str, text: &str) -> String {
        let fits = |tool: &&Value| tool["tags"][0] == kind && tool.to_string().contains(text);
        let found = self.manual["tools"].as_array().unwrap().iter().find(fits);
        let found = found.unwrap_or_else(|| panic!("no {text} among {:?}", self.client.tools));
        found["name"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn write(&mut self, tool: &str, mut arguments: Value) {
        arguments["allow_submit"] = json!(true);
        let done = self.client.call(tool, arguments);
        assert!(done["status"] == "ok" && done["submitted"] == true, "{done:#}");
    }

    #[track_caller]
    fn read(&mut self, tool: &str, arguments: Value) -> Value {
        let mut done = self.client.call(tool, arguments);
        assert!(done["status"] == "ok" && done["data"].is_object(), "{done:#}");
        done["data"].take()
    }
}

/// Asserts that the rows are as many as the texts, and that each has its text in a cell.
#[track_caller]
fn assert_rows(data: &Value, texts: &[impl AsRef<str>]) {
    let rows = data["rows"].as_array().unwrap();
    assert_eq!(rows.len(), texts.len(), "{data:#}");
    for (row, text) in rows.iter().zip(texts) {
        let mut cells = row.as_object().unwrap().values().filter_map(Value::as_str);
        assert!(cells.any(|cell| cell.contains(text.as_ref())), "{}: {data:#}", text.as_ref());
    }
}

/// Calls an app's API as Gitea's first user: a GET, or with a body a POST.
fn api(app: &AuditApp, path: &str, body: Option<Value>) -> Value {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let url = app.url(&format!("/api/v1/{path}"));
    let login = format!("Basic {}", STANDARD.encode(format!("maintainer:{APP_PASSWORD}")));
    let response = match body {
        None => agent.get(url).header("Authorization", login).call(),
        Some(body) => {
            let post = agent.post(url).header("Authorization", login);
            post.content_type("application/json").send(body.to_string())
        }
    };
    response.unwrap().body_mut().read_to_string().unwrap().parse().unwrap()
}

fn column(items: &Value, key: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn gitea() {
    const KEY: &str =
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJ+G0IGITH1lmi/qoMVa0BWjv08bKwuCLNFdbBWw8AoI";
    let app = AuditApp::new("gitea", "env");
    let _server = app.serve();
    app.write_login("/user/login", "maintainer");
    let scope = [
        "--login-config=login.json",
        "--interaction-depth=1",
        r"--include=/harbour/tide-tables/(issues|milestones|releases)(/new|/\d+)?$",
        "--include=/user/settings(/keys)?$",
    ];
    let mut agent = Agent::after_crawling(&app, "/harbour/tide-tables", &scope);
    let get = |path: &str| api(&app, &format!("repos/harbour/tide-tables/{path}"), None);

    agent.write(
        "create_issue",
        json!({
            "title": "Add neap tides", "leave_a_comment": "Twice a month.",
            "labels": ["bug"], "milestone": "Spring tides", "assignees": ["maintainer"],
        }),
    );
    let filed = get("issues/3");
    assert_eq!([&filed["title"], &filed["body"]], ["Add neap tides", "Twice a month."]);
    assert_eq!(column(&filed["labels"], "name"), ["bug"]);
    assert_eq!(column(&filed["assignees"], "login"), ["maintainer"]);
    assert_eq!(filed["milestone"]["title"], "Spring tides");

    for title in ["Chart datum is wrong", "Print a tide clock"] {
        api(&app, "repos/harbour/tide-tables/issues", Some(json!({"title": title})));
    }
    agent.write("close_issue", json!({"on": "Chart datum is wrong"}));
    assert_eq!(column(&get("issues?state=closed"), "title"), ["Chart datum is wrong"]);

    agent.write("create_milestone", json!({"title": "Autumn equinox", "description": "Big tides"}));
    let milestone = get("milestones/2");
    assert_eq!([&milestone["title"], &milestone["description"]], ["Autumn equinox", "Big tides"]);

    let add_key = agent.tool_with("create", "“Key Name”");
    agent.write(&add_key, json!({"key_name": "Pier laptop", "content": KEY}));
    let keys = api(&app, "user/keys", None);
    assert_eq!(column(&keys, "title"), ["Pier laptop"]);
    assert!(column(&keys, "key")[0].starts_with(KEY), "{keys}");

    agent.write("publish_release", json!({"tag_name": "v2.0", "release_title": "Second edition"}));
    let release = get("releases/tags/v2.0");
    assert_eq!([&release["name"], &release["draft"]], [&json!("Second edition"), &json!(false)]);

    assert_rows(&agent.read("search_issues", json!({"query": "moon"})), &["Show the moon phase"]);
    let open = get("issues?state=open");
    let listed = agent.read("list_issues", json!({}));
    assert_rows(&listed, &column(&open, "title"));
    for (at, url) in column(&open, "html_url").iter().enumerate() {
        assert!(listed["rows"][at]["links"].to_string().contains(url), "{listed:#}");
    }

    let writing = app.sandbox.run(&["sparql", "writing_controls", "--json"]).json();
    let names = column(&writing["rows"], "name");
    assert_eq!(
        ["Star", "Unwatch", "copy"].map(|name| names.iter().any(|it| it == name)),
        [true, true, false]
    );
    crate::help_centre::check_gitea(&app, || {
        let url = app.url("/api/v1/repos/harbour/tide-tables");
        let login = format!("Basic {}", STANDARD.encode(format!("maintainer:{APP_PASSWORD}")));
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let request =
            agent.patch(url).header("Authorization", login).content_type("application/json");
        request.send(r#"{"has_issues": false}"#).unwrap();
    });
}

#[test]
fn django_admin() {
    let app = Django::new();
    let _server = app.serve();
    let scope = ["--login-config=login.json", "--include=/admin/shop/[^?]*$"];
    let mut agent = Agent::after_crawling(&app, "/admin/", &scope);
    let select = |query: &str| {
        let mut sqlite = app.sandbox.program("sqlite3");
        let printed = app.sandbox.finish(sqlite.args(["site/run/shop.db", query])).success().stdout;
        Vec::from_iter(printed.lines().map(str::to_owned))
    };
    let books = || select("select title, price, in_stock from shop_book order by id");
    let mut expected = books();

    let publisher = &select("select name from shop_publisher")[0];
    let book =
        json!({"title": "Dune & Co", "publisher": publisher, "price": 9.5, "in_stock": false});
    agent.write("add_book", book);
    expected.push("Dune & Co|9.5|0".to_owned());
    assert_eq!(books(), expected);

    agent.write("change_book", json!({"on": "Dune & Co", "price": 12}));
    *expected.last_mut().unwrap() = "Dune & Co|12|0".to_owned();
    assert_eq!(books(), expected);

    let found = agent.read("search_books", json!({"query": "Dune"}));
    assert_rows(&found, &["Dune & Co"]);
    assert_eq!(found["rows"][0]["Price"], "12.00");
    let newest = select("select title from shop_book order by id desc limit 25");
    assert_rows(&agent.read("list_books", json!({"limit": 25})), &newest);

    agent.write("delete_book", json!({"on": "Dune & Co"}));
    expected.pop();
    assert_eq!(books(), expected);
}

#[test]
fn mailpit() {
    let app = AuditApp::new("mailpit", "env");
    let _server = app.serve();
    let scope = ["--interaction-depth=1", "--max-states=16", "--include=/view/*"];
    let mut agent = Agent::after_crawling(&app, "/", &scope);
    let subjects = || column(&api(&app, "messages", None)["messages"], "Subject");
    let (subject, text) = ("Order 2044 is packed", "Three fig trees.");
    let (from, to) =
        (json!({"Email": "orders@fernside.test"}), json!({"Email": "cafe@example.test"}));
    api(&app, "send", Some(json!({"From": from, "To": [to], "Subject": subject, "Text": text})));

    let mut expected = subjects();
    assert_rows(&agent.read(&agent.tool_with("list", "“/”"), json!({})), &expected);
    let found = agent.read(&agent.tool_with("search", "“/”"), json!({"query": "lavender"}));
    assert_rows(&found, &["Order 2043 is delayed"]);

    let viewed = agent.read(&agent.tool_with("view", "“/view/"), json!({"on": subject}));
    let fields = viewed["fields"].as_object().unwrap();
    assert_eq!(fields["Subject"], subject, "{viewed:#}");

    agent.write(&agent.tool_with("delete", "“/view/"), json!({"on": "Invoice 2042"}));
    expected.retain(|subject| subject != "Invoice 2042");
    assert_eq!((expected.len(), subjects()), (6, expected));
}
