use super::*;
use crate::model::{Control, State, TemplateId};
use crate::store::samples::{button, form, in_memory, link, page, visit};

fn graph(states: Vec<State>) -> Graph {
    in_memory(states.into_iter().map(visit))
}

fn lines(diff: Diff) -> Vec<String> {
    diff.changes.iter().map(Difference::to_string).collect()
}

fn with_form(path: &str, title: &str, labels: &[&str]) -> State {
    State { forms: vec![form(labels)], ..page(path, title, Vec::new()) }
}

#[test]
fn each_kind_of_change_is_named() {
    let old = graph(vec![
        page("/", "Home", vec![link("Pots", "/pots"), link("Join", "/join"), link("Tax", "/tax")]),
        page("/pots", "Pots", vec![button("Print list"), link("Help", "/help"), button("Sort")]),
        with_form("/join", "Join", &["Name", "Town", "Phone", "Mail", "Zip", "Fax"]),
        with_form("/tax", "Tax", &["Rate"]),
        with_form("/help", "Help", &["Question"]),
        with_form("/old", "Seeds", &["Kind", "Weight"]),
    ]);
    let mut join = with_form("/join", "Sign up", &["Name", "City", "Zip", "Phone", "Mail", "Age"]);
    join.forms[0].fields[3].required = true;
    join.forms[0].fields[5].kind = "number".into();
    let new = graph(vec![
        page("/", "Home", vec![link("Planters", "/pots"), link("Join", "/join"), button("Sort")]),
        page("/pots", "Pots", vec![button("Print the list"), link("Tax", "/tax")]),
        join,
        page("/tax", "Tax", Vec::new()),
        with_form("/help", "Help", &["Question"]),
        with_form("/seeds", "Seeds", &["Kind", "Weight"]),
        page("/news", "News", Vec::new()),
    ]);
    assert_eq!(
        lines(diff_snapshots(&old, &new).unwrap()),
        [
            "state added: /news (News)",
            "state renamed: /join (Join → Sign up)",
            "state moved: /old (to /seeds)",
            "control removed: Help (link to /help) at /pots",
            "control renamed: Pots (to Planters) at /",
            "control renamed: Print list (to Print the list) at /pots",
            "control moved: Sort (from /pots) at /",
            "control moved: Tax (from /) at /pots",
            "form removed: (untitled) (Rate) at /tax",
            "field removed: Fax (text) at /join",
            "field added: Age (number) at /join",
            "field renamed: Town (to City) at /join",
            "field moved: Zip (to position 3) at /join",
            "field changed: Phone (text → required text) at /join",
            "route broke: /help (clicks: 2 → none)",
            "route longer: /tax (clicks: 1 → 2)",
        ]
    );
    assert_eq!(diff_snapshots(&old, &old).unwrap().status, DiffStatus::Same);
}

/// A list of messages, each on a page of one template.
fn inbox(template: &str, messages: &[(&str, &str)], on_each: &[Control]) -> Graph {
    let path = |id: &str| format!("/view/{id}");
    let rows = messages.iter().map(|(id, subject)| link(subject, &path(id)));
    let count = button(&format!("Unread {}", messages.len()));
    let pages = messages.iter().map(|(id, subject)| State {
        template: Some(TemplateId(template.into())),
        ..page(&path(id), subject, on_each.to_vec())
    });
    graph([page("/", "Inbox", rows.chain([count]).collect())].into_iter().chain(pages).collect())
}

#[test]
fn a_golden_ignores_records_and_notices_a_broken_goal() {
    let reply = [button("Reply")];
    let first = inbox("t1", &[("9fk2Lq0", "Hi"), ("x81Jd7a", "Re"), ("77aQp1z", "Fw")], &reply);
    let survey = Survey::of(&first).unwrap();
    let (_, goal) = survey.search("answer", |end| end.control.is_some_and(|c| c.name == "Reply"));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("golden.json");
    let outline = Outline { goals: vec![goal], ..survey.outline(Grain::Template) };
    std::fs::write(&file, outline.to_golden()).unwrap();
    let golden = Outline::read(&file).unwrap();
    let against = |graph| lines(diff_golden(String::new(), &golden, &graph).unwrap());

    let later = [("Zk20dkW", "Hi"), ("0pLm3nB", "Re"), ("5tYu8iO", "Fw"), ("1qAz2wS", "Yo")];
    assert_eq!(against(inbox("t2", &later, &reply)), [""; 0]);
    assert_eq!(
        against(inbox("t2", &later, &[])),
        ["control removed: Reply (button) at /view/*", "route broke: answer (Fw › Reply → none)"]
    );
}
