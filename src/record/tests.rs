use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

use super::{Event, Position, Recorder};
use crate::model::{Change, Provenance, SiteKey, StateKind, Target};
use crate::secrets::Redactor;
use crate::store::Home;

/// A tab on `app.test`, with a recorder whose data folder is empty.
struct Browsing {
    recorder: Recorder,
    position: Position,
    redactor: Redactor,
    _folder: TempDir,
}

impl Browsing {
    fn new(stores: bool) -> Self {
        let folder = TempDir::new().unwrap();
        let mut recorder = Recorder::new(&Home::at(folder.path().to_owned()), stores);
        recorder.admit(&SiteKey::parse("app.test").unwrap());
        let (position, redactor) = (Position::default(), Redactor::default());
        Self { recorder, position, redactor, _folder: folder }
    }

    fn feed(&mut self, event: Event) -> Option<Change> {
        self.recorder.feed(&mut self.position, event, Provenance::Person, &self.redactor).unwrap()
    }

    fn observe(&mut self, page: Value) -> Option<Change> {
        self.feed(Event::Observed { page: serde_json::from_value(page).unwrap(), failed: false })
    }

    fn press(&mut self, element: u32) {
        self.feed(Event::Pressed(serde_json::from_value(json!([element])).unwrap()));
    }

    fn write(&mut self, url: &str) {
        self.feed(Event::Wrote { method: "POST".to_owned(), url: Url::parse(url).unwrap() });
    }
}

fn button(element: u32, name: &str) -> Value {
    json!({ "ref": element, "name": name, "role": "button", "kind": "button" })
}

fn page(url: &str, title: &str) -> Value {
    json!({ "url": url, "title": title, "controls": [button(1, "Next")] })
}

fn home() -> Value {
    page("http://app.test/", "Home")
}

#[test]
fn the_first_page_becomes_the_root_and_is_recorded_once() {
    let mut tab = Browsing::new(true);
    let change = tab.observe(home()).unwrap();
    assert_eq!(change.root.as_ref(), Some(&change.states[0].id));
    assert!(tab.position.state().unwrap().new);
    assert!(tab.observe(home()).is_none());
    assert_eq!(tab.recorder.added().len(), 1);
}

#[test]
fn a_press_becomes_an_edge_with_its_writes_to_the_site() {
    let mut tab = Browsing::new(true);
    tab.observe(home());
    tab.press(1);
    tab.write("http://app.test/orders?page=1");
    tab.write("http://stats.test/collect");
    let change = tab.observe(page("http://app.test/orders", "Orders")).unwrap();
    let outcome = &change.probed[0].after.outcome;
    assert_eq!(outcome.target, Some(Target::State(change.states[0].id.clone())));
    assert!(outcome.wrote);
    assert_eq!(outcome.sends, ["POST /orders"]);
}

#[test]
fn a_dialog_is_a_state_within_its_page_until_it_closes() {
    let mut tab = Browsing::new(true);
    let root = tab.observe(home()).unwrap().root;
    let (mut covered, mut close) = (home(), button(3, "Got it"));
    close["layer"] = 2.into();
    covered["controls"] = json!([button(1, "Next"), close]);
    covered["layers"] = json!([{ "ref": 2, "dialog": true, "title": "Help", "covers": true, "text": "", "asks": false }]);
    tab.press(1);
    let dialog = tab.observe(covered).unwrap().states.remove(0);
    assert_eq!((dialog.kind, &dialog.within), (StateKind::Dialog, &root));
    tab.position.forget_used_control();
    tab.observe(home());
    assert_eq!(tab.position.state().unwrap().id, root.unwrap().0);
}

#[test]
fn errors_actions_and_other_sites_are_not_recorded() {
    let mut tab = Browsing::new(true);
    let failed = Event::Observed { page: serde_json::from_value(home()).unwrap(), failed: true };
    assert!(tab.feed(failed).is_none());
    assert!(tab.observe(page("http://app.test/logout", "Bye")).is_none());
    assert!(tab.observe(page("http://other.test/", "Other")).is_none());
    assert!(Browsing::new(false).observe(home()).is_none());
}

#[test]
fn secrets_are_masked_in_a_change() {
    let mut tab = Browsing::new(true);
    tab.redactor.add_credential("k7Qw-93ZpLm2");
    let change = tab.observe(page("http://app.test/", "Key k7Qw-93ZpLm2")).unwrap();
    assert!(!json!(change).to_string().contains("k7Qw"));
}
