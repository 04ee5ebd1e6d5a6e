use serde_json::{Value, json};
use url::Url;

use super::*;
use crate::model::{ControlKind, Skip, StateKind};
use crate::page::Observation;

fn observe(page: Value) -> Observation {
    Observation { url: "http://h/pots".into(), ..serde_json::from_value(page).unwrap() }
}

fn button(element: u32, name: &str) -> Value {
    json!({"ref": element, "role": "button", "name": name})
}

fn layer(text: &str, dialog: bool) -> Value {
    json!({"ref": 90, "dialog": dialog, "title": "Notice", "covers": false, "text": text, "asks": false})
}

fn in_layer(element: u32, name: &str) -> Value {
    json!({"ref": element, "role": "button", "name": name, "layer": 90})
}

fn home() -> Url {
    Url::parse("http://h/").unwrap()
}

#[test]
fn only_buttons_that_show_no_sign_of_writing_are_tried() {
    let seen = observe(json!({
        "controls": [button(1, "Filters"), button(2, "Delete pot"), button(3, "Go"), button(4, "Sign out")],
        "forms": [{"method": "POST", "submits": [3], "fields": [{"ref": 5, "label": "Name"}]}],
    }));
    let extracted = extract_state(seen, &SiteScope { home: home(), reach: CrawlScope::default() });
    let skipped: Vec<_> = extracted.state.controls.iter().map(|one| one.outcome.skipped).collect();
    assert_eq!(skipped, [None, Some(Skip::Destructive), Some(Skip::Submit), Some(Skip::SignOut)]);
    assert_eq!(extracted.buttons.iter().map(|button| button.index).collect::<Vec<_>>(), [0]);
    assert_eq!(extracted.state.controls[2].kind, ControlKind::Submit);
    assert_eq!(extracted.state.forms[0].submit_buttons, ["Go"]);
}

#[test]
fn a_dialog_is_a_new_state_and_a_status_message_is_not() {
    let before = observe(json!({"controls": [button(1, "Details")]}));
    let message = json!([{"text": "Your changes have been saved", "live": true}]);
    let saved = observe(json!({"controls": [button(1, "Details")], "blocks": message}));
    assert!(revealed(&before, &saved, false).is_none());

    let controls = [button(1, "Details"), in_layer(2, "Glaze")];
    let opened = observe(json!({"controls": controls, "layers": [layer("Glaze", true)]}));
    let new = revealed(&before, &opened, false).unwrap();
    let state = read_view(&new, &before.controls[0].control, &home());
    assert_eq!((state.kind, state.title.as_str()), (StateKind::Dialog, "Notice"));
    assert_eq!(state.controls.iter().map(|one| &one.name).collect::<Vec<_>>(), ["Glaze"]);
}

#[test]
fn a_consent_banner_is_refused_and_accepted_only_if_it_blocks_the_page() {
    let chosen = |names: &[&str], blocks: bool| {
        let controls: Vec<_> = (1..).zip(names).map(|(at, name)| in_layer(at, name)).collect();
        let seen =
            observe(json!({"controls": controls, "layers": [layer("We use cookies", blocks)]}));
        way_out(&seen.layers[0], &seen, true).map(|button| button.control.name.clone())
    };
    assert_eq!(chosen(&["Accept all", "Reject all"], true).unwrap(), "Reject all");
    assert_eq!(chosen(&["Accept all"], true).unwrap(), "Accept all");
    assert_eq!(chosen(&["Accept all"], false), None);
}

#[test]
fn a_clock_does_not_change_the_fingerprint_of_a_state() {
    let fingerprint =
        |text: &str| Hashes::of(&observe(json!({"blocks": [{"text": text}]}))).fingerprint;
    assert_eq!(fingerprint("Fired 3 minutes ago"), fingerprint("Fired 4 minutes ago"));
    assert_ne!(fingerprint("Fired 3 minutes ago"), fingerprint("Glazed 3 minutes ago"));
}
