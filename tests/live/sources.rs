//! A page's files, its handlers and the project behind it, on a minified build of `fixtures/sources`.

use std::io::Read;
use std::process::Command;

use serde_json::{Value, json};

use super::Yard;
use crate::support::{Reply, Sandbox, Server, installed, repo};

const KEY: &str = "plank-4471-private";
const FORM: &str = "project/src/order_form.jsx";

/// A script from another origin, whose source map is missing.
const WIDGET: &str =
    "document.addEventListener('click', function countClicks() { window.clicks++ });
//# sourceMappingURL=widget.js.map";

/// Copies the project, builds it with esbuild, and opens it. Also gives the other origin's server.
fn yard(source_map: &str) -> (Yard, Server) {
    let sandbox = Sandbox::new();
    for name in ["main.jsx", "order_form.jsx", "order_form.css"] {
        let text = std::fs::read(repo("fixtures/sources/src").join(name)).unwrap();
        sandbox.write(&format!("project/src/{name}"), text);
    }
    let built = Command::new(installed("frameworks", "node_modules/.bin/esbuild"))
        .current_dir(sandbox.path("project"))
        .env("NODE_PATH", installed("frameworks", "node_modules"))
        .args([
            "src/main.jsx",
            "--bundle",
            "--minify",
            "--jsx=automatic",
            "--outdir=dist",
            source_map,
        ])
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let other = Server::new(|request| {
        (request.path == "/widget.js").then(|| Reply::new(200, "text/javascript", WIDGET))
    });
    let page = format!(
        "<title>Yard</title><link rel=stylesheet href=dist/main.css><div id=app></div>
<button onclick='countStock(3)'>Count</button><script src=dist/main.js></script><script src={}></script>
<script>
function countStock() {{}}
fetch('/stock').then((answer) => answer.json());
const late = new Error('late');
console.warn(late);
//# sourceMappingURL=data:application/json,%7B%22x%22%3A%22apiKey%3A'{KEY}'%22%7D
</script>",
        other.url("/widget.js")
    );
    sandbox.write("project/index.html", &page);
    let folder = sandbox.path("project");
    let site = Server::new(move |request| match request.path.as_str() {
        "/" => Some(Reply::html(page.clone())),
        "/stock" => Some(Reply::new(200, "application/json", r#"{"oak":12,"token":"t-991"}"#)),
        _ => Reply::file(&folder, request),
    });
    (Yard { sandbox, site }.start("/", ""), other)
}

fn column<'a>(items: &'a Value, key: &str) -> Vec<&'a Value> {
    items.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn files_are_listed_read_searched_and_saved_without_their_secrets() {
    let (yard, other) = yard("--sourcemap=inline");
    let listed = yard.ok("page sources");
    for expected in [
        format!("script  {}", other.url("/widget.js")),
        format!("style  {}", yard.site.url("/dist/main.css")),
        format!("original  {}  24 lines", yard.site.url("/src/order_form.jsx")),
        format!("The source map of {} was not read", other.url("/widget.js")),
    ] {
        assert!(listed.contains(&expected), "{expected}\n{listed}");
    }
    assert!(!listed.contains("/stock"), "{listed}");
    assert!(!yard.ok("page network").contains(".map") && !yard.ok("page console").contains(".map"));
    let warning = yard.json("page console late")["items"][0].take();
    assert_eq!(warning["source"], yard.site.url("/:7"), "{warning:#}");
    assert!(warning["stack"][0].as_str().unwrap().starts_with(&yard.site.url("/:6:")));
    yard.says("page sources stock --answers", "\"oak\": 12,\n3    \"token\": \"[masked]\"");

    let lines = yard.json("page sources order_form.jsx --lines 3-5")["items"].take();
    assert_eq!(column(&lines, "line"), [3, 4, 5]);
    assert_eq!(lines[0]["text"], r#"const settings = { apiKey: "[masked]", unit: "metres" };"#);
    let found = yard.json("page sources --search 'no LENGTH in'")["items"].take();
    assert_eq!(found[0]["line"], 6);
    let place = format!("main.js:{}:{}", found[1]["line"], found[1]["column"]);
    yard.says(&format!("page sources {place} --max-bytes 1200"), "No length");
    yard.says("page sources --search plank-4471", "No line holds that text");
    yard.says("page sources --search 'function countStock'", "  4  function countStock() {}");
    let cut = yard.ok("page sources main.js --max-bytes 1000");
    assert!(cut.len() < 1200 && cut.contains("more; ask from"), "{cut}");
    yard.fails("page sources order_form --lines 1-2", "ambiguous");
    yard.fails("page sources main.css --lines 9-2", "invalid_args");
    yard.fails("page sources main.css --lines 900", "not_found");

    yard.ok("page sources --answers --save saved");
    yard.ok("page sources --answers --save saved.zip");
    assert!(yard.fails("page sources --save project", "invalid_args").contains("exists already"));
    let zip = std::fs::File::open(yard.sandbox.path("saved.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    let index: Value = yard.sandbox.read("saved/index.json").parse().unwrap();
    let paths: Vec<_> = column(&index, "path").into_iter().filter_map(Value::as_str).collect();
    assert!(paths.iter().any(|path| path.ends_with("/src/order_form.jsx")), "{paths:?}");
    for path in paths {
        let (saved, mut zipped) = (yard.sandbox.read(&format!("saved/{path}")), String::new());
        zip.by_name(path).unwrap().read_to_string(&mut zipped).unwrap();
        assert!(saved == zipped, "{path}");
        assert!([KEY, "t-991", "json;base64"].iter().all(|it| !saved.contains(it)), "{path}");
    }
}

#[test]
fn source_maps_lead_from_an_element_to_the_lines_of_the_project() {
    let (yard, _other) = yard("--sourcemap");
    let original = yard.site.url("/src/order_form.jsx");
    let add = yard.json("page element --text 'Add plank'");
    assert_eq!(add["items"][0]["original"], yard.site.url("/src/order_form.css:5"), "{add:#}");
    let handlers = &add["facts"]["handlers"];
    assert_eq!(column(handlers, "function")[..2], ["addPlank", "countClicks"], "{add:#}");
    assert!(handlers[0]["original"].as_str().unwrap().starts_with(&format!("{original}:12:")));
    assert_eq!(column(handlers, "delegated")[..2], [false, true]);
    assert_eq!(column(&add["facts"]["fields"], "why"), ["named in a handler's code"]);
    let order = yard.json("page element --text 'Order 0'")["facts"].take();
    assert_eq!(
        order["default_action"],
        format!("submits its form: POST {}", yard.site.url("/orders"))
    );
    assert_eq!(column(&order["fields"], "name"), ["Length", "yard"]);
    assert_eq!(yard.json("page console --errors")["items"], json!([]), "something was clicked");
    assert_eq!(yard.site.writes(), Vec::<String>::new());

    yard.ok("page click --text 'Add plank'");
    let error = yard.json("page console --errors")["items"][0].take();
    for (frame, (name, line)) in [("checkLength", 6), ("addPlank", 13)].into_iter().enumerate() {
        let expected = format!("{name} ({original}:{line}:");
        assert!(error["stack"][frame].as_str().unwrap().starts_with(&expected), "{error:#}");
    }

    yard.says("page console --errors", &format!("\n    addPlank ({original}:13:"));

    let code = |asked: &str| {
        let found = yard.json(&format!("page code --project project {asked}"));
        let place = |it: &Value| json!([it["what"], it["file"], it["line"], it["confidence"]]);
        Value::from_iter(found["items"].as_array().expect(asked).iter().map(place))
    };
    let (file, handler) = ("src/order_form.jsx", "handler of click on this element");
    yard.sandbox.write("project/.gitignore", "dist\nlocal.js\n!.env.js");
    yard.sandbox.write("project/src/notes.js", "// The function checkLength is elsewhere.");
    let outside = yard.sandbox.write("outside.js", "function checkLength() {}");
    std::os::unix::fs::symlink(&outside, yard.sandbox.path("project/link.js")).unwrap();
    for hidden in ["project/local.js", "project/.env.js"] {
        yard.sandbox.write(hidden, "function checkLength() {}");
    }
    assert_eq!(
        code("--text 'Add plank'"),
        json!([[handler, file, 12, "certain"], ["component OrderForm", file, 10, "certain"]])
    );
    assert_eq!(code("--name checkLength"), json!([["checkLength", file, 5, "certain"]]));
    assert_eq!(code("--text Count"), json!([[handler, "index.html", 2, "possible"]]));
    yard.says("page code --project project --name settings", r#"apiKey: "[masked]""#);
    yard.sandbox.write(FORM, format!("// Edited.\n{}", yard.sandbox.read(FORM)));
    assert_eq!(code("--text 'Add plank'")[0], json!([handler, file, 13, "likely"]));
    yard.sandbox.write("project/src/old.js", "form.check=function checkLength() {};");
    assert_eq!(code("--name checkLength")[1], json!(["checkLength", file, 6, "possible"]));

    yard.ok("page reload");
    let built = "project/dist/main.js";
    yard.sandbox.write(built, format!("void 0;{}", yard.sandbox.read(built)));
    yard.says("page element --text 'Add plank'", "has changed since the page loaded it");

    let call = |flags: &str| yard.run(&format!("call {flags}")).json()["status"].take();
    let asked = "--view=code --query=addPlank --project";
    yard.sandbox.write("project/.private/a.js", "function addPlank() {}");
    let allowed = format!("--allow-dir={} page_inspect", yard.sandbox.path("project").display());
    assert_eq!(call(&format!("{allowed} {asked}=src")), "ok");
    for refused in
        [format!("{asked}=.."), format!("{asked}=.private"), "--view=sources --save=../x".into()]
    {
        assert_eq!(call(&format!("{allowed} {refused}")), "forbidden", "{refused}");
    }
}
