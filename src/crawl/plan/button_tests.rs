//! Which buttons the planner tries, on sites whose pages and views are given as observations.

use serde_json::{Value, json};
use url::Url;

use super::*;
use crate::crawl::job::{Effect, Tried};
use crate::extract::extract_state;
use crate::model::StateKind;

const NAMES: [&str; 16] = [
    "alder", "beech", "cedar", "elder", "fir", "hazel", "holly", "larch", "lime", "maple", "oak",
    "pine", "rowan", "spruce", "willow", "yew",
];

struct Planned {
    change: Change,
    report: CrawlReport,
}

impl Planned {
    fn states_called(&self, label: &str) -> usize {
        self.change.states.iter().filter(|state| state.label == label).count()
    }

    fn has_control(&self, name: &str) -> bool {
        self.change.states.iter().flat_map(|state| &state.controls).any(|one| one.name == name)
    }
}

/// Crawls a start page that links to a page for each name, which has the controls that `page` gives.
/// `view` gives what a control opens, by the names of its page and itself.
fn plan(
    revision: u32,
    page: impl Fn(&str) -> Value,
    view: impl Fn(&str, &str) -> (StateKind, Value),
) -> Planned {
    let home = Url::parse("http://h/").unwrap();
    let settings = Settings::new(home.clone());
    let mut planner = Planner::new(
        &settings,
        Seeds { home, listed: Vec::new(), settings: 0, revision, breadth_first: false },
    );
    let mut change = Change::default();
    while let Some(job) = planner.next(&mut change) {
        let extract = |url: &str, mut seen: Value| {
            seen["url"] = url.into();
            Box::new(extract_state(serde_json::from_value(seen).unwrap(), &planner.scope))
        };
        let finding = match job {
            Job::Visit(visit) => {
                let name = visit.url.trim_start_matches("http://h/");
                let link = |name| json!({"kind": "link", "name": name, "href": format!("http://h/{name}")});
                let controls = if name.is_empty() { NAMES.map(link).into() } else { page(name) };
                let seen = json!({"blocks": [{"text": format!("All about {name}")}], "controls": controls});
                Finding::Page { extracted: extract(&visit.url, seen), needless: false }
            }
            Job::Probe { click_path, controls } => {
                let tried = controls.iter().map(|attempt| {
                    let (kind, seen) =
                        view(click_path.url.trim_start_matches("http://h/"), &attempt.control.name);
                    let mut extracted = extract(&click_path.url, seen);
                    extracted.state.kind = kind;
                    Tried { effect: Effect::Reveals(extracted), ..Tried::default() }
                });
                Finding::Tried(tried.collect())
            }
        };
        planner.apply(finding, &mut change);
    }
    let mut report = CrawlReport::default();
    planner.add_to_report(&mut report, &settings);
    Planned { change, report }
}

fn control(role: &str, name: &str) -> Value {
    json!({"role": role, "name": name, "shape": role})
}

fn menus(revision: u32) -> Planned {
    plan(
        revision,
        |_| json!([control("button", "Actions")]),
        |page, _| {
            let own = (page == "yew").then(|| control("menuitem", "Delete all"));
            let items: Vec<_> = [control("menuitem", "Publish")].into_iter().chain(own).collect();
            (StateKind::Menu, json!({"controls": items}))
        },
    )
}

#[test]
fn a_menu_gets_another_state_only_where_it_has_other_items() {
    let planned = menus(Seeds::REVISION);
    assert!(planned.has_control("Delete all"));
    assert_eq!(planned.states_called("Actions"), 4);
}

#[test]
fn a_crawl_that_an_earlier_release_began_keeps_its_rules() {
    assert!(!menus(0).has_control("Delete all"));
}

#[test]
fn an_editor_with_many_menus_lets_the_other_pages_go_first() {
    let items = |of: &str| {
        let names = if of.split(' ').count() < 3 { &NAMES[..12] } else { &[] };
        json!(Vec::from_iter(names.iter().map(|it| control("menuitem", &format!("{of} {it}")))))
    };
    let planned = plan(
        Seeds::REVISION,
        |page| if page == "alder" { items("Tools") } else { json!([]) },
        |_, name| (StateKind::Menu, json!({"blocks": [{"text": name}], "controls": items(name)})),
    );
    let states = &planned.change.states;
    let last_page = states.iter().rposition(|state| state.within.is_none()).unwrap();
    assert_eq!(states.len(), 17 + 12 + 12 * 12);
    assert!(last_page < 17 + 70, "{last_page}");
}

/// Each page has a dialog with a tab, whose text `text` gives.
fn tabs(text: impl Fn(&str) -> String) -> Planned {
    plan(
        Seeds::REVISION,
        |_| json!([control("button", "Preview")]),
        |page, name| match name {
            "Preview" => {
                let blocks = json!([{"text": format!("Preview of {page}")}]);
                (
                    StateKind::Dialog,
                    json!({"blocks": blocks, "controls": [control("tab", "Sample")]}),
                )
            }
            _ => (StateKind::Tab, json!({"blocks": [{"text": text(page)}]})),
        },
    )
}

#[test]
fn a_tab_that_repeats_itself_on_each_page_is_sampled_and_counted() {
    let planned = tabs(|page| {
        format!("import the client, then await client.list({page}) and print each row")
    });
    assert_eq!(planned.states_called("Sample"), 3);
    assert!(planned.report.warnings[0].contains("13 like “Sample”"), "{:?}", planned.report);
}

#[test]
fn a_tab_with_text_of_its_own_is_opened_on_each_page() {
    let planned = tabs(|page| format!("{page} {page}s {page}wood"));
    assert_eq!((planned.states_called("Sample"), planned.report.warnings.len()), (16, 0));
}

/// How many of the 16 entries of one page are opened. Each shows a note, and what `forms` gives.
fn notes(role: &str, forms: impl Fn(&str) -> Value) -> usize {
    let entries = NAMES.map(|name| control(role, &format!("On {name}")));
    let planned = plan(
        Seeds::REVISION,
        |page| if page == "oak" { json!(entries) } else { json!([]) },
        |_, name| {
            (
                StateKind::Panel,
                json!({"blocks": [{"text": format!("{name}: a note")}], "forms": forms(name)}),
            )
        },
    );
    planned.change.states.iter().filter(|state| state.within.is_some()).count()
}

#[test]
fn panels_for_records_are_sampled_but_not_sections_or_screens_with_their_own_fields() {
    assert_eq!(notes("link", |_| json!([])), 12);
    assert_eq!(notes("button", |_| json!([])), 16);
    assert_eq!(notes("link", |name| json!([{"fields": [{"ref": 1, "label": name}]}])), 16);
}
