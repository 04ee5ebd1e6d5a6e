//! Production builds from npm of the apps in `fixtures/frameworks`.

use serde_json::{Value, json};

use super::Yard;
use crate::support::{Server, installed};

fn yard() -> Yard {
    Yard::on(Server::folder(installed("frameworks", "dist")))
}

fn read(yard: &Yard, app: &str) -> Value {
    yard.ok(&format!("page open {}", yard.site.url(&format!("/{app}.html"))));
    yard.ok("page wait --text 'Pick beans' --seconds 60");
    yard.ok("page click --text 'Pick beans'");
    yard.json("page framework")
}

fn component<'a>(found: &'a Value, name: &str) -> &'a Value {
    found["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"] == name)
        .unwrap_or_else(|| panic!("{found:#}"))
}

#[test]
fn react_and_vue_give_their_components_and_stores() {
    let yard = yard();
    let react = read(&yard, "react");
    assert_eq!(react["facts"]["frameworks"], json!([{"name": "react"}]));
    let counter = component(&react, "Counter");
    assert_eq!(
        (&counter["props"], &counter["state"]),
        (&json!({"crop": "beans"}), &json!([1, "north"]))
    );
    assert_eq!(
        counter["level"].as_u64(),
        component(&react, "Garden")["level"].as_u64().map(|level| level + 1)
    );
    yard.says(&format!("page click {}", counter["ref"]), "Pick beans 2");
    let around = &yard.json(&format!("page framework --around {}", counter["ref"]))["items"];
    assert_eq!([&around[0]["name"], &around[1]["name"]], ["Counter", "Garden"]);
    let stores = json!([
        {"kind": "redux", "state": {"tools": ["rake", "hoe"], "accessToken": "[masked]"}},
        {"kind": "zustand", "state": {"wind": "north", "rain": 4}},
    ]);
    assert_eq!(react["facts"]["stores"], stores);
    yard.ok("page type --text Gate opensesame");
    assert_eq!(yard.json("page framework gate")["items"][0]["state"], json!({"typed": "[masked]"}));

    let vue = read(&yard, "vue");
    assert_eq!(vue["facts"]["frameworks"], json!([{"name": "vue", "version": "3.5.48"}]));
    let counter = component(&vue, "Counter");
    assert_eq!(
        (&counter["props"], &counter["state"], &counter["level"]),
        (&json!({"crop": "beans"}), &json!({"count": 1}), &json!(1))
    );
    let stores = json!([
        {"kind": "pinia", "name": "weather", "state": {"wind": "north", "rain": 4}},
        {"kind": "vuex", "state": {"tools": ["rake", "hoe"]}},
    ]);
    assert_eq!(vue["facts"]["stores"], stores);
}

#[test]
fn other_frameworks_are_named_and_said_to_be_unread() {
    let yard = yard();
    for app in ["angular", "svelte", "preact", "alpine", "solid"] {
        let found = read(&yard, app);
        let names = Vec::from_iter(
            found["facts"]["frameworks"].as_array().unwrap().iter().map(|one| &one["name"]),
        );
        assert_eq!(names, [app], "{found:#}");
        assert_eq!(
            found["notes"],
            json!([format!("The components, props and stores of {app} are not read.")])
        );
    }
}
