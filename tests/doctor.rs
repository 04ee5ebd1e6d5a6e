//! `pwg doctor`.

use crate::support::Sandbox;

#[test]
fn a_working_set_up_passes() {
    let output = Sandbox::with_nursery().run(&["doctor"]).success();
    let lines: Vec<_> = output.stdout.lines().collect();
    assert!(lines.len() == 3 && lines.iter().all(|line| line.starts_with("ok ")), "{output}");
    assert!(lines[0].contains("Chrom") && lines[2].contains("1 site "), "{output}");
}

#[test]
fn each_fault_is_named_with_its_next_step() {
    let mut sandbox = Sandbox::new();
    sandbox.write("home/caches/damaged.test.json", "{");
    sandbox.set_env("PWG_BROWSER", sandbox.path("absent"));
    let output = sandbox.run(&["doctor", "--json"]);
    let checks = &output.json()["checks"];
    assert_eq!((output.code, checks["data"]["status"].as_str()), (1, Some("ok")));
    for (check, cause) in [("browser", "absent"), ("sites", "damaged.test")] {
        assert!(checks[check]["error"].as_str().unwrap().contains(cause), "{output}");
        assert!(checks[check]["hint"].is_string(), "{output}");
    }

    sandbox.set_env("PWG_HOME", sandbox.write("a-file", ""));
    assert_eq!(sandbox.run(&["doctor", "--json"]).json()["checks"]["data"]["status"], "io_error");
}

#[test]
fn a_browser_that_does_not_start_gets_other_advice_than_to_run_doctor() {
    let output = Sandbox::new().run(&["doctor", "--json", "--browser", "false"]);
    let browser = &output.json()["checks"]["browser"];
    assert!(browser["error"].as_str().unwrap().contains("did not start"), "{output}");
    let hint = browser["hint"].as_str().unwrap();
    assert!(hint.contains("--browser") && !hint.contains("doctor"), "{output}");
}
