//! Development and production builds from npm of the apps in `fixtures/frameworks`. These back the
//! tables in `docs/frameworks.md`.

use serde_json::{Value, json};

use super::Yard;
use crate::support::{Server, installed};

fn yard() -> Yard {
    Yard::on(Server::folder(installed("frameworks", "dist")))
}

/// Opens an app, clicks its counter once, and reads it.
fn read(yard: &Yard, app: &str) -> Value {
    yard.ok(&format!("page open {}", yard.site.url(&format!("/{app}.html"))));
    yard.ok("page wait --text 'Pick beans' --seconds 60");
    yard.ok("page click --text 'Pick beans'");
    let found = yard.json("page framework --max-bytes 40000");
    // An app changes its title if one of its getters or computed values is run.
    assert_eq!(yard.json("page look")["title"], app.trim_end_matches("-dev"));
    found
}

fn component<'a>(found: &'a Value, name: &str) -> &'a Value {
    found["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"] == name)
        .unwrap_or_else(|| panic!("{found:#}"))
}

/// Asserts that a component has the prop `crop` and this state, and is a child of another.
#[track_caller]
fn assert_counter(found: &Value, [parent, name]: [&str; 2], state: Value) {
    let counter = component(found, name);
    assert_eq!((&counter["props"]["crop"], &counter["state"]), (&json!("beans"), &state));
    let level = component(found, parent)["level"].as_u64().unwrap();
    assert_eq!(counter["level"], level + 1);
}

const NAMES: [&str; 2] = ["Garden", "Counter"];

/// Asserts that there is one router, which is at bed 7 and also knows the shed.
#[track_caller]
fn assert_router(found: &Value, kind: &str, route: &str) {
    let [router] = found["facts"]["routers"].as_array().unwrap().as_slice() else {
        panic!("{found:#}")
    };
    assert_eq!([&router["kind"], &router["route"], &router["params"]["bed"]], [kind, route, "7"]);
    let routes = router["routes"].as_array().unwrap();
    assert!(routes.contains(&json!(route)) && routes.contains(&json!("/shed")), "{router}");
}

/// Asserts the framework and its build, and that its one note has these words or that it has none.
#[track_caller]
fn assert_build(found: &Value, name: &str, build: Option<&str>, note: Option<&str>) {
    let [framework] = found["facts"]["frameworks"].as_array().unwrap().as_slice() else {
        panic!("{found:#}")
    };
    assert_eq!((&framework["name"], framework["build"].as_str()), (&json!(name), build));
    let notes = found["notes"].as_array().map_or(&[][..], Vec::as_slice);
    match (notes, note) {
        ([], None) => {}
        ([given], Some(words)) if given.as_str().unwrap().contains(words) => {}
        _ => panic!("{notes:?} is not {note:?}"),
    }
}

const DEVELOPMENT: Option<&str> = Some("development");
const PRODUCTION: Option<&str> = Some("production");

fn seeds() -> Value {
    let query = json!({"key": ["seeds"], "status": "success", "data": ["pea", "kale"]});
    json!({"kind": "tanstack-query", "state": [query]})
}

#[test]
fn react_gives_its_components_stores_and_routers() {
    let yard = yard();
    let react = read(&yard, "react");
    assert_eq!(react["facts"]["frameworks"], json!([{"name": "react", "build": "production"}]));
    assert_counter(&react, NAMES, json!([1, "north"]));
    let counter = component(&react, "Counter");
    assert_eq!(counter["props"], json!({"crop": "beans"}));
    yard.says(&format!("page click {}", counter["ref"]), "Pick beans 2");
    let around = &yard.json(&format!("page framework --around {}", counter["ref"]))["items"];
    assert_eq!([&around[0]["name"], &around[1]["name"]], ["Counter", "Garden"]);
    let stores = json!([
        {"kind": "redux", "state": {"tools": ["rake", "hoe"], "accessToken": "[masked]"}},
        {"kind": "zustand", "state": {"wind": "north", "rain": 4}},
    ]);
    assert_eq!(react["facts"]["stores"], stores);
    yard.says("page look", r#"key values: {"tools":"2 items","wind":"north","rain":4}"#);
    yard.ok("page type --text Gate opensesame");
    assert_eq!(yard.json("page framework gate")["items"][0]["state"], json!({"typed": "[masked]"}));
    // A value that is the same as a password is left out, whatever its name.
    yard.ok("page type --text Gate north");
    assert_eq!(yard.json("page look")["key_values"], json!({"tools": "2 items", "rain": 4}));

    let shed = json!({"tools": ["rake", "hoe"], "password": "[masked]"});
    let shed = json!({"kind": "mobx", "name": "Shed", "state": shed});
    let jotai = json!({"kind": "jotai", "state": {"count": 1}});
    let built = read(&yard, "react-libraries");
    assert_build(&built, "react", PRODUCTION, Some("a MobX store only if a component holds it"));
    assert_counter(&built, NAMES, json!([1]));
    assert_eq!(built["facts"]["stores"], json!([seeds(), shed, jotai]));
    assert_eq!(component(&built, "Garden")["props"]["gauge"], json!({"level": "(getter)"}));
    assert_router(&built, "react-router", "/beds/:bed");

    let developed = read(&yard, "react-libraries-dev");
    assert_build(&developed, "react", DEVELOPMENT, Some("through a mounted component"));
    let observed = json!({"kind": "mobx", "name": "observed", "state": {"weather.wind": "west"}});
    assert_eq!(developed["facts"]["stores"], json!([seeds(), shed, observed, jotai]));
    assert_router(&developed, "react-router", "/beds/:bed");

    assert_router(&read(&yard, "react-routes"), "react-router", "/beds/:bed");
    assert_router(&read(&yard, "tanstack-router"), "tanstack-router", "/beds/$bed");
}

#[test]
fn vue_gives_its_components_stores_and_routers() {
    let yard = yard();
    let vuex = json!({"kind": "vuex", "state": {"tools": ["rake", "hoe"]}});
    let vue = read(&yard, "vue");
    let framework = json!({"name": "vue", "version": "3.5.48", "build": "production"});
    assert_eq!(vue["facts"]["frameworks"], json!([framework]));
    assert_build(&vue, "vue", PRODUCTION, None);
    assert_counter(&vue, NAMES, json!({"count": 1}));
    let pinia = json!({"kind": "pinia", "name": "weather", "state": {"wind": "north", "rain": 4}});
    assert_eq!(vue["facts"]["stores"], json!([pinia, vuex]));

    let built = read(&yard, "vue-libraries");
    assert_build(&built, "vue", PRODUCTION, Some("state of 1 of the Vue components is not"));
    assert_counter(&built, NAMES, Value::Null);
    let developed = read(&yard, "vue-libraries-dev");
    assert_build(&developed, "vue", DEVELOPMENT, None);
    assert_counter(&developed, NAMES, json!({"count": 1, "level": "(not computed)"}));
    assert_eq!(component(&developed, "Counter")["file"], "Counter.vue");
    for found in [built, developed] {
        assert_eq!(found["facts"]["stores"], json!([seeds()]));
        assert_router(&found, "vue-router", "/beds/:bed");
    }

    for (app, build) in [("vue2", PRODUCTION), ("vue2-dev", DEVELOPMENT)] {
        let found = read(&yard, app);
        assert_build(&found, "vue 2", build, None);
        assert_counter(&found, NAMES, json!({"count": 1}));
        assert_eq!(found["facts"]["stores"], json!([vuex]));
        assert_router(&found, "vue-router", "/beds/:bed");
    }
}

#[test]
fn other_frameworks_give_what_their_builds_expose() {
    let yard = yard();
    for (app, names, build, note) in [
        ("angular", ["app-garden", "app-counter"], PRODUCTION, Some("named by their elements")),
        ("angular-dev", NAMES, DEVELOPMENT, None),
    ] {
        let found = read(&yard, app);
        assert_build(&found, "angular", build, note);
        assert_counter(&found, names, json!({"count": 1, "level": "(not computed)"}));
        let stores = json!([
            {"kind": "ngrx", "state": {"shed": {"tools": ["rake", "hoe"], "picked": 1}}},
            {"kind": "ngrx-signals", "state": {"wind": "north"}},
        ]);
        assert_eq!(found["facts"]["stores"], stores);
        assert_router(&found, "angular-router", "/beds/:bed");
    }
    // A store's values change, and the state stays what it was.
    let before = yard.json("page look");
    yard.ok("page click --text 'Pick beans'");
    let after = yard.json("page look");
    let picked = |look: &Value| look["key_values"]["shed.picked"].as_u64();
    assert_eq!((picked(&before), picked(&after)), (Some(1), Some(2)));
    assert!(before["state"]["id"].is_string(), "{before:#}");
    assert_eq!(before["state"], after["state"]);

    let preact = read(&yard, "preact");
    assert_build(&preact, "preact", None, Some("A signal that no component holds"));
    assert_counter(&preact, NAMES, json!([1, "north", "(not computed)"]));
    assert_router(&preact, "preact-iso", "/beds/:bed");

    let alpine = read(&yard, "alpine");
    assert_build(&alpine, "alpine", None, None);
    assert_eq!(component(&alpine, "Counter")["state"], json!({"crop": "beans", "count": 1}));
    let shed = json!({"kind": "alpine", "name": "shed", "state": {"tools": ["rake", "hoe"]}});
    assert_eq!(alpine["facts"]["stores"], json!([shed]));

    let svelte = read(&yard, "svelte-dev");
    assert_build(&svelte, "svelte", DEVELOPMENT, Some("what its markup and effects read"));
    assert_counter(&svelte, NAMES, json!({"count": 1}));

    let solid = read(&yard, "solid-dev");
    assert_build(&solid, "solid", DEVELOPMENT, Some("made outside a component"));
    assert_counter(&solid, NAMES, json!({"count": 1, "shed": {"tools": ["… 2 more"]}}));
    assert_eq!(component(&solid, "Counter")["props"]["level"], "(getter)");
    assert_router(&solid, "solid-router", "/beds/:bed");

    for app in ["svelte", "solid"] {
        let found = read(&yard, app);
        assert_build(&found, app, PRODUCTION, Some("exposes no components"));
        assert_eq!([&found["items"], &found["facts"]["routers"]], [&json!([]); 2]);
    }
}
