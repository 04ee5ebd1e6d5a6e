//! `ask` and `recipe`: answers from the live site.

use serde_json::{Value, json};

use super::Depot;

fn ask(depot: &Depot, flags: &[&str]) -> (i32, Value) {
    let output =
        depot.sandbox.run(&[&["ask", "--json", "--start", &depot.server.url("/")], flags].concat());
    (output.code, output.json())
}

#[test]
fn a_miss_is_looked_for_live_and_is_a_hit_from_then_on() {
    let depot = Depot::new();
    let (code, cold) = ask(&depot, &["--goal=add a customer", "--workers=1"]);
    assert_eq!((code, &cold["cache_state"]), (0, &json!("updated")), "{cold:#}");
    assert_eq!(cold["results"][0]["form"]["fields"][1]["label"], "Email");
    let asked = depot.server.requests();
    assert!(asked.iter().all(|request| request.path != "/help.html"), "it was not steered");

    let (_, warm) = ask(&depot, &["--goal=add a customer"]);
    assert_eq!(
        (&warm["cache_state"], &warm["results"][0]["steps"]),
        (&json!("hit"), &cold["results"][0]["steps"])
    );
    assert_eq!(depot.server.requests().len(), asked.len());
    assert_eq!(ask(&depot, &["--goal=add a customer", "--verify"]).1["verified"]["arrived"], true);

    let (code, missed) = ask(&depot, &["--goal=book a flight"]);
    assert_eq!((code, &missed["cache_state"]), (1, &json!("live_failed")));
    let everywhere =
        depot.sandbox.run(&["ask", "--all-hosts", "--find", "Handle with care"]).success();
    assert!(everywhere.stdout.contains("/order.html"), "{everywhere}");

    depot.edit("\"/customers.html\"", "\"/gone.html\"");
    depot.edit("<h1>Customers", "<h1>Closed");
    depot.edit("<button", "<button hidden");
    let (code, stale) = ask(&depot, &["--goal=add a customer", "--verify", "--render-ms=500"]);
    assert_eq!((code, &stale["cache_state"]), (1, &json!("live_failed")), "{stale:#}");
    assert_eq!(depot.server.writes(), [""; 0]);
}

#[test]
fn a_recipe_is_written_in_the_originals_format() {
    let depot = Depot::new();
    let start = depot.server.url("/");
    depot
        .sandbox
        .run(&[
            "recipe",
            "--goal=download stock report",
            "--page",
            &start,
            "--screenshot",
            "--max-links=3",
        ])
        .success();
    let recipe: Value =
        serde_json::from_slice(&std::fs::read(depot.sandbox.path("out/recipe.json")).unwrap())
            .unwrap();
    assert_eq!(
        (&recipe["triggerKind"], &recipe["shortestClicks"]),
        (&json!("download"), &json!(2))
    );
    assert_eq!(recipe["pathStructured"][0]["label"], "Reports");
    assert_eq!(recipe["triggerHref"], depot.server.url("/stock.csv"));
    assert!(std::fs::read(depot.sandbox.path("out/recipe.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_start_is_needed_only_until_a_site_is_stored_and_a_miss_says_that_it_searched() {
    let depot = Depot::new();
    for command in ["ask", "recipe"] {
        let output = depot.sandbox.run(&[command, "add a customer"]);
        assert!(output.code == 2 && output.stderr.contains("--start URL"), "{output}");
    }
    assert_eq!(ask(&depot, &["--goal=add a customer"]).0, 0);
    for command in ["ask", "recipe"] {
        let output = depot.sandbox.run(&[command, "add a customer"]).success();
        assert!(output.stdout.contains("Email"), "{output}");
    }
    let missed = depot.sandbox.run(&["ask", "book a flight", "--max-discover=2"]);
    assert!(missed.stdout.ends_with("live site found nothing either.\n"), "{missed}");
}
