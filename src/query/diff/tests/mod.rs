mod gate;

use super::*;
use crate::model::{Control, ControlKind, Skip, State, TemplateId};
use crate::store::samples::{button, form, in_memory, link, page, skipped, url, visit};

fn graph(states: Vec<State>) -> Graph {
    in_memory(states.into_iter().map(visit))
}

fn lines(diff: Diff) -> Vec<String> {
    let indent = |one: &Difference| if one.caused_by.is_some() { "  " } else { "" };
    diff.changes.iter().map(|one| format!("{}{one}", indent(one))).collect()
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
            "control removed: Help (link to /help) at /pots",
            "  route broke: /help (clicks: 2 → none)",
            "form removed: (untitled) (Rate) at /tax",
            "field removed: Fax (text) at /join",
            "field changed: Phone (text → required text) at /join",
            "state renamed: /join (Join → Sign up)",
            "state moved: /old (to /seeds)",
            "control renamed: Pots (to Planters) at /",
            "control renamed: Print list (to Print the list) at /pots",
            "control moved: Sort (from /pots) at /",
            "control moved: Tax (from /) at /pots",
            "  route longer: /tax (clicks: 1 → 2)",
            "field renamed: Town (to City) at /join",
            "field moved: Zip (to position 3) at /join",
            "state added: /news (News)",
            "field added: Age (number) at /join",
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
    let loaded = LoadedGraph::of(&first).unwrap();
    let (_, goal) = loaded.search("answer", |end| end.control.is_some_and(|c| c.name == "Reply"));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("golden.json");
    let outline =
        Outline { goals: vec![goal], ..loaded.outline(Granularity::Template, Detail::Basic) };
    std::fs::write(&file, outline.to_golden()).unwrap();
    let golden = Outline::read(&file).unwrap();
    let against = |graph| lines(diff_golden(String::new(), &golden, &graph).unwrap());

    let later = [("Zk20dkW", "Hi"), ("0pLm3nB", "Re"), ("5tYu8iO", "Fw"), ("1qAz2wS", "Yo")];
    assert_eq!(against(inbox("t2", &later, &reply)), [""; 0]);
    assert_eq!(
        against(inbox("t2", &later, &[])),
        ["control removed: Reply (button) at /view/*", "  route broke: answer (Fw › Reply → none)"]
    );
}

fn golden(states: Vec<State>) -> String {
    LoadedGraph::of(&graph(states))
        .unwrap()
        .outline(Granularity::Template, Detail::Basic)
        .to_golden()
}

fn of_template(template: &str, state: State) -> State {
    State { template: Some(TemplateId(template.into())), ..state }
}

#[test]
fn a_golden_is_read_as_it_was_written_and_says_each_thing_once() {
    let tabs = ["code", "wiki", "tags", "runs"].map(|tab| link(tab, &format!("/org/shed/{tab}")));
    let odd = [button("A → B"), button("Next →"), link("Up → top", "/org/shed?x=a b")];
    let mut tags = with_form("/org/shed/tags", "Tags", &["Name (short)", "", "required x"]);
    tags.forms[0].fields[0].required = true;
    tags.controls = [&tabs[..], &odd].concat();
    let states = vec![
        page("/", "Home", vec![link("Shed", "/org/shed/code"), link("Org", "/org")]),
        page("/org/shed/code", "Code", tabs.to_vec()),
        State { id: crate::model::StateId("w".into()), url: url("/org/shed/wiki"), ..tags.clone() },
        tags,
    ];
    let outline =
        LoadedGraph::of(&graph(states)).unwrap().outline(Granularity::Template, Detail::Basic);
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), outline.to_golden());
    std::fs::write(&file, &text).unwrap();
    assert_eq!(Outline::read(file.path()).unwrap().to_golden(), text);
    assert_eq!(compare_with_golden(&Outline::read(file.path()).unwrap(), &outline).changes, []);
    assert_eq!(text.matches("runs → ../runs").count(), 1, "{text}");

    let first =
        r#"{"golden": 1, "goals": [], "screens": [{"at": "/", "controls": [{"name": "A"}]}]}"#;
    std::fs::write(&file, first).unwrap();
    assert_eq!(Outline::read(file.path()).unwrap().states[0].controls[0].name, "A");
    std::fs::write(&file, r#"{"golden": 2, "goals": [], "screens": [{"at": "/", "like": "/b"}]}"#)
        .unwrap();
    assert!(Outline::read(file.path()).unwrap_err().to_string().contains("/b, which is not above"));
}

#[test]
fn one_odd_page_does_not_change_its_template() {
    let site = |names: [&str; 3]| {
        let pages = names.iter().zip(["/mail/1", "/mail/2", "/mail/3"]);
        let pages =
            pages.map(|(name, path)| of_template("t", page(path, "Mail", vec![button(name)])));
        golden([page("/", "Home", Vec::new())].into_iter().chain(pages).collect())
    };
    assert_eq!(site(["Mark unread"; 3]), site(["Mark unread", "Mark read", "Mark unread"]));
    assert_ne!(site(["Mark unread"; 3]), site(["Flag"; 3]));
}

#[test]
fn signatures_view_settings_and_untried_buttons_leave_no_trace() {
    let site = |token: &str, order: &str, tried: bool| {
        let list = format!("/runs?filter=&order={order}&asc=false&since=all");
        let sort = Control { kind: ControlKind::Button, ..link("Sort", &format!("{list}&x=1")) };
        let picture = format!("/fetch?media=a.gif&tok={token}");
        golden(vec![
            page("/", "Home", vec![link("Runs", &list), link("Picture", &picture)]),
            of_template("p", page(&picture, "", Vec::new())),
            of_template("l", page(&list, "Runs", vec![if tried { sort } else { button("Sort") }])),
            of_template("c", page(&format!("{list}&mode=chart"), "Chart", Vec::new())),
        ])
    };
    let text = site("1b7dc7", "name", true);
    assert_eq!(text, site("d5a592", "time", false));
    assert!(text.contains(r#""at": "/runs?mode=chart""#), "{text}");
}

#[test]
fn a_golden_is_the_same_however_many_of_a_file_button_the_budget_left_untried() {
    let with_tried = |count| {
        let chart = |at| {
            let tried = Control { kind: ControlKind::Download, ..button("Camera") };
            let control = if at < count { tried } else { skipped(button("Camera"), Skip::Budget) };
            of_template("t", page(&format!("/charts/{at}"), "Chart", vec![control]))
        };
        golden([page("/", "Home", Vec::new())].into_iter().chain((0..4).map(chart)).collect())
    };
    assert!(with_tried(4).contains(r#""download": ["Camera"]"#), "{}", with_tried(4));
    assert_eq!([with_tried(1), with_tried(2)], [with_tried(4), with_tried(4)]);
}
