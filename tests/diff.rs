//! `pwg diff`, on a real change to the audit's Django site.

use serde_json::json;

use crate::support::{Django, Sandbox, Server};

fn edit(sandbox: &Sandbox, file: &str, change: impl Fn(&str) -> String) {
    let path = sandbox.path("django-admin/shop").join(file);
    let before = std::fs::read_to_string(&path).unwrap();
    assert_ne!(change(&before), before);
    std::fs::write(path, change(&before)).unwrap();
}

#[test]
fn an_altered_field_and_a_removed_model_are_found() {
    let django = Django::new();
    let (sandbox, port) = (&django.sandbox, django.port);
    django.serve_and_crawl();
    assert!(sandbox.run(&["diff"]).stderr.contains("no earlier snapshot"));
    let site = json!({"sites": [{"file": "django-admin/goals.json", "port": port}]});
    sandbox.write("sites.json", site.to_string());
    std::fs::remove_file(sandbox.path("django-admin/django-admin.golden.json")).ok();
    sandbox.run(&["audit", "--sites", "sites.json", "--stored", "--update"]).success();
    let with_golden = ["diff", "--golden", "django-admin/django-admin.golden.json", "--exit-code"];
    sandbox.run(&with_golden).success();

    edit(sandbox, "models.py", |text| {
        let text = &text[..text.find("class Coupon").unwrap()];
        text.replace("city = models.CharField(", "city = models.CharField('town', blank=True, ")
    });
    for file in ["admin.py", "seed.py"] {
        edit(sandbox, file, |text| {
            let text = text.replace("Coupon, Customer", "Customer");
            Vec::from_iter(text.lines().filter(|line| !line.contains("Coupon"))).join("\n")
        });
    }
    django.serve_and_crawl();

    let changes = |args: &[&str]| {
        let output = sandbox.run(args);
        (output.code, output.stdout.split_once('\n').expect(&output.stderr).1.to_owned())
    };
    let (between, against) = (changes(&["diff"]), changes(&with_golden));
    assert_eq!((between.0, against.0), (0, 1));
    let history = sandbox.run(&["cache", "history", "127.0.0.1"]).stdout;
    let names: Vec<_> = history.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(changes(&["diff", names[2], names[1], "--exit-code"]), (1, between.1.clone()));
    let table = changes(&["diff", "--markdown"]).1;
    assert!(table.contains("| field renamed | City"), "{table}");
    assert_eq!(sandbox.run(&["query", "diff", "--host", "127.0.0.1"]).json()["status"], "changed");
    insta::assert_snapshot!(format!("snapshots:\n{}golden:\n{}", between.1, against.1));
}

#[test]
fn changed_scripts_and_styles_are_named_and_leave_the_status_alone() {
    let sandbox = Sandbox::new();
    let other = Server::folder(sandbox.path("site"));
    let chart = other.url("/tools.js").replace("127.0.0.1", "localhost");
    let publish = |script: &str, colour: &str| {
        let page = format!(
            "<title>Shed</title><link rel=stylesheet href=shed.css><script src={script}></script>
             <button onclick=\"import('./help.js')\">Help</button><a href=tools.html>Tools</a>
             <button onclick=\"document.head.appendChild(document.createElement('script')).src = '{chart}'\">Chart</button>"
        );
        sandbox.write("site/index.html", page);
        sandbox.write(&format!("site/{script}"), format!("window.colour = '{colour}'"));
        sandbox.write("site/shed.css", format!("a {{ color: {colour} }}"));
    };
    sandbox.write("site/tools.html", "<title>Tools</title><script src=tools.js></script>");
    for script in ["site/help.js", "site/tools.js"] {
        sandbox.write(script, "window.loaded = true");
    }
    let site = Server::folder(sandbox.path("site"));
    let crawl =
        |flags: &[&str]| sandbox.run(&[&["crawl", &site.url("/")], flags].concat()).success();
    publish("app-1f3a9c07.js", "red");
    crawl(&[]);
    publish("app-77b0e2d4.js", "blue");
    crawl(&[]);
    let changed = sandbox.run(&["diff", "--exit-code"]).success().stdout;
    let expected = [
        "Scripts and styles:",
        "changed: /app-77b0e2d4.js (was /app-1f3a9c07.js)",
        "changed: /shed.css",
    ];
    assert_eq!(Vec::from_iter(changed.lines().skip(1).map(str::trim)), expected);

    // A refresh does not click the buttons, and can check only the site's own file.
    let refreshed = crawl(&["--refresh", "--json"]).stdout;
    let same = sandbox.run(&["diff", "--json"]).json();
    assert_eq!(same["status"], "same");
    assert_eq!(same["assets"], json!([{"change": "not_compared", "url": chart}]), "{refreshed}");
    sandbox.write("site/help.js", "window.loaded = 2");
    crawl(&["--refresh"]);
    let assets = sandbox.run(&["diff", "--json"]).json()["assets"].take();
    assert_eq!(assets[0], json!({"change": "changed", "url": "/help.js"}));
    // Whether the other button is tried again depends on which window tried it before.
    assert!(assets.as_array().unwrap()[1..].iter().all(|it| it["change"] == "not_compared"));
}
