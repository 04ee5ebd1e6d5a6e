//! `pwg diff`, on a real change to the audit's Django site.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{Running, Sandbox, repo, wait_for};

/// Copies the site into the sandbox, sharing only its installed packages.
fn copy_site(sandbox: &Sandbox) {
    let script = "audit/site.sh install django-admin && mkdir \"$1/site\" &&
        ln -s \"$(audit/site.sh folder django-admin)/venv\" \"$1/site/venv\" &&
        cp -R audit/common.sh audit/django-admin \"$1\"";
    let mut shell = Command::new("sh");
    shell.current_dir(repo("")).args(["-c", script, "sh"]).arg(sandbox.path(""));
    assert!(shell.status().unwrap().success());
}

fn edit(sandbox: &Sandbox, file: &str, change: impl Fn(&str) -> String) {
    let path = sandbox.path("django-admin/shop").join(file);
    let before = std::fs::read_to_string(&path).unwrap();
    assert_ne!(change(&before), before);
    std::fs::write(path, change(&before)).unwrap();
}

fn serve_and_crawl(sandbox: &Sandbox, port: u16) {
    let mut serve = sandbox.program(sandbox.path("django-admin/site.sh"));
    serve.args(["serve", "site", &port.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
    let _server = Running(serve.spawn().unwrap());
    wait_for("Django", || TcpStream::connect(("127.0.0.1", port)).ok());
    let start = format!("http://127.0.0.1:{port}/admin/");
    let login = json!({"127.0.0.1": {"url": format!("{start}login/"), "username": "admin"}});
    sandbox.write("login.json", login.to_string());
    sandbox.run(&["crawl", &start, "--max-depth", "1", "--login-config", "login.json"]).success();
}

#[test]
fn an_altered_field_and_a_removed_model_are_found() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("PWG_PASSWORD", "audit-pass-1");
    copy_site(&sandbox);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    serve_and_crawl(&sandbox, port);
    assert!(sandbox.run(&["diff"]).stderr.contains("no earlier snapshot"));
    let site = json!({"sites": [{"file": "django-admin/goals.json", "port": port}]});
    sandbox.write("sites.json", site.to_string());
    std::fs::remove_file(sandbox.path("django-admin/django-admin.golden.json")).ok();
    sandbox.run(&["audit", "--sites", "sites.json", "--stored", "--update"]).success();
    let with_golden = ["diff", "--golden", "django-admin/django-admin.golden.json", "--exit-code"];
    sandbox.run(&with_golden).success();

    edit(&sandbox, "models.py", |text| {
        let text = &text[..text.find("class Coupon").unwrap()];
        text.replace("city = models.CharField(", "city = models.CharField('town', blank=True, ")
    });
    for file in ["admin.py", "seed.py"] {
        edit(&sandbox, file, |text| {
            let text = text.replace("Coupon, Customer", "Customer");
            Vec::from_iter(text.lines().filter(|line| !line.contains("Coupon"))).join("\n")
        });
    }
    serve_and_crawl(&sandbox, port);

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
