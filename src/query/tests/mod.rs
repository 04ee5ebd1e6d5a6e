mod choices;
mod content;
mod goals;
mod layers;
mod paraphrases;
mod recorded;
mod routes;
mod steady;
mod taught;

use crate::model::{Control, ControlKind, Form, Skip, State, StateId, StateKind, Target};
use crate::store::Graph;
use crate::store::samples::*;

fn within(row: &str, control: Control) -> Control {
    Control { context: strings(&[row]), ..control }
}

fn with_form(state: State, labels: &[&str]) -> State {
    State { forms: vec![Form { submit_buttons: strings(&["Save"]), ..form(labels) }], ..state }
}

/// A small app for a sailing club, whose controls have bare names.
fn club() -> Graph {
    let mut menu = Control { hover: true, kind: ControlKind::Menu, ..button("Account") };
    menu.outcome.target = Some(Target::State(StateId("menu".into())));
    let csv =
        Control { kind: ControlKind::Download, href: Some(url("/boats.csv")), ..button("CSV") };
    let delete = |path| skipped(link("Delete", path), Skip::Destructive);
    let home = vec![
        link("Boats", "/boats"),
        within("Boats", link("Add", "/boats/new")),
        link("Moorings", "/moorings"),
        menu,
    ];
    let boats = vec![
        link("Add boat", "/boats/new"),
        link("Petrel", "/boats/1"),
        link("Tern", "/boats/2"),
        csv,
    ];
    let rows: &[&[&str]] =
        &[&["Petrel", "Zoë Marsh", "1987"], &["Tern", "Ana \"Skipper\" Ruiz", "2004"]];
    let rules = format!(
        "{}Dues are collected every March. {}",
        "Be kind. ".repeat(60),
        "Row well. ".repeat(60)
    );
    let states = [
        page("/", "Harbour club", home),
        State {
            collections: vec![table(&["Name", "Owner", "Built"], rows)],
            ..page("/boats", "Boats", boats)
        },
        with_form(
            page("/boats/new", "New boat | Club", Vec::new()),
            &["Name", "Mooring", "Sail number"],
        ),
        with_form(page("/boats/1", "Petrel | Edit boat", vec![delete("/boats/1/drop")]), &["Name"]),
        with_form(page("/boats/2", "Tern | Edit boat", vec![delete("/boats/2/drop")]), &["Name"]),
        State {
            text: vec![rules],
            ..page(
                "/moorings",
                "Moorings",
                vec![skipped(button("Delete cache"), Skip::Destructive)],
            )
        },
        State {
            id: StateId("menu".into()),
            kind: StateKind::Menu,
            within: Some(StateId("/".into())),
            ..page(
                "/",
                "Account",
                vec![
                    link("Preferences", "/prefs"),
                    skipped(link("Log out", "/bye"), Skip::SignOut),
                ],
            )
        },
        with_form(page("/prefs", "Preferences", Vec::new()), &["Time zone", "Language"]),
        with_form(page("/lost", "Lost", vec![button("Add regatta")]), &["Note"]),
    ];
    in_memory(states.map(visit))
}
