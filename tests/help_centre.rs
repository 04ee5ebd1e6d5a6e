//! `pwg guides`: articles that worked when they were written, and are found stale when they no longer do.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::crawl::harness::{link, page};
use crate::support::{AuditApp, Sandbox, Server};

/// Each article's slug and status, with its reason.
fn results(report: &Value) -> Vec<String> {
    let line = |one: &Value| {
        ["slug", "status", "reason"]
            .iter()
            .filter_map(|key| one[key].as_str())
            .collect::<Vec<_>>()
            .join(": ")
    };
    report["articles"].as_array().unwrap_or_else(|| panic!("{report:#}")).iter().map(line).collect()
}

/// An article's numbered steps, without their numbers and pictures.
fn steps(sandbox: &Sandbox, slug: &str) -> Vec<String> {
    let text = sandbox.read(&format!("help/markdown/{slug}.md"));
    text.lines()
        .filter(|line| line.starts_with(char::is_numeric))
        .map(|line| line[4..].to_owned())
        .collect()
}

#[test]
fn an_article_has_only_the_route_that_worked_and_keeps_its_writers_text() {
    let edits = Arc::<Mutex<Vec<(&str, &str)>>>::default();
    let made = edits.clone();
    let server = Server::new(move |request| {
        let form = "<form method=post><label>Line 1 <input name=a required></label><label>Line 2 <input name=b></label>
            <label>Fuel <select name=f><option>{{ gas }}<option>&lt;b&gt;Wood</select></label><button>Save</button></form>";
        let (title, body) = match request.path.as_str() {
            "/" => ("Studio", link("/kilns/new", "Add kiln") + &link("/kilns", "Kilns 2")),
            "/kilns" => (
                "Kilns",
                link("/kilns/new", "New kiln") + "<h2>Danger</h2><button>Delete all kilns</button>",
            ),
            "/kilns/new" => ("New kiln", form.to_owned()),
            _ => return None,
        };
        Some(page(
            title,
            made.lock().unwrap().iter().fold(body, |body, (old, new)| body.replace(old, new)),
        ))
    });
    let sandbox = Sandbox::new();
    sandbox.run(&["crawl", &server.url("/")]).success();
    let guides = |flags: &[&str]| {
        let output =
            sandbox.run(&[&["guides", "--out=help", "--json", "--render-ms=300"], flags].concat());
        (output.code, results(&output.json()))
    };
    sandbox.write(
        "goals.txt",
        "\u{feff}# Kilns\r\nadd a kiln\r\n\r\ndelete all kilns\r\nbook a flight\r\n",
    );
    let (code, written) = guides(&["goals.txt", "--base-url=https://studio.example"]);
    assert_eq!(
        (code, &written[..2]),
        (1, &["add-a-kiln: written", "delete-all-kilns: written"].map(String::from)[..])
    );
    assert!(written[2].starts_with("book-a-flight: failed: nothing in the graph"), "{written:?}");

    let path = "help/markdown/add-a-kiln.md";
    sandbox.write(
        path,
        sandbox.read(path).replace("# Add a kiln", "# Your first kiln\n\nMind the *heat*."),
    );
    edits.lock().unwrap().push(("Add kiln</a>", "</a>"));
    let (code, checked) = guides(&["--check"]);
    assert!(
        code == 1
            && checked[0]
                .starts_with("add-a-kiln: stale: step 2, Click “Add kiln”: it is not on the page"),
        "{checked:?}"
    );
    assert_eq!(checked[1], "delete-all-kilns: current");

    sandbox.write("goals.txt", "add a kiln");
    assert_eq!(
        guides(&["goals.txt"]),
        (0, vec!["add-a-kiln: written".into(), "delete-all-kilns: dropped".into()])
    );
    insta::assert_snapshot!(sandbox.read(path));
    let html = sandbox.read("help/html/add-a-kiln.html");
    assert!(html.contains("<em>heat</em>") && html.contains("&lt;b&gt;Wood"), "{html}");
    assert!(
        sandbox
            .read("help/html/index.html")
            .contains(r#"<a href="add-a-kiln.html">Your first kiln</a>"#)
    );
    let picture =
        image::open(sandbox.path("help/html/images/add-a-kiln/step-2.png")).unwrap().into_rgb8();
    assert!(picture.width() < 800 && picture.pixels().any(|pixel| pixel.0 == [0xe1, 0x1d, 0x48]));

    assert_eq!(guides(&["--check"]).0, 0);
    edits.lock().unwrap().extend([("Line 2", "Town"), (" required", "")]);
    let changed = "add-a-kiln: stale: its form has changed: “Line 1” is no longer required; “Line 2” is gone; “Town” is new";
    assert_eq!(guides(&["--check"]), (1, vec![changed.to_owned()]));
    assert_eq!(server.writes(), [""; 0]);

    sandbox.write(path, "# All my own");
    assert!(sandbox.run(&["guides", "goals.txt", "--out=help"]).stderr.contains("was left alone"));
    assert_eq!(sandbox.read(path), "# All my own");
}

/// Writes articles for a crawled Gitea, and finds them stale once `turn_off_issues` has run.
pub fn check_gitea(app: &AuditApp, turn_off_issues: impl FnOnce()) {
    app.sandbox.write(
        "guides.json",
        json!(["close_issue", "publish_release", "add an SSH key"]).to_string(),
    );
    let guides = |flags: &[&str]| {
        results(&app.sandbox.run(&[&["guides", "--out=help", "--json"], flags].concat()).json())
    };
    assert_eq!(
        guides(&["guides.json"]),
        ["close-issue: written", "publish-release: written", "add-an-ssh-key: written"]
    );
    assert_eq!(
        steps(&app.sandbox, "close-issue")[1..],
        [
            "Click **Issues**.",
            "Click the issue that you want.",
            "Fill in the form:",
            "Click **Close Issue**."
        ]
    );
    assert!(
        steps(&app.sandbox, "add-an-ssh-key")
            .contains(&"Click **Add Key** under **Manage SSH Keys**.".to_owned())
    );
    turn_off_issues();
    let checked = guides(&["--check", "--render-ms=1000"]);
    assert_eq!([&checked[0], &checked[2]], ["add-an-ssh-key: current", "publish-release: current"]);
    assert!(checked[1].starts_with("close-issue: stale: step "), "{checked:?}");
}
