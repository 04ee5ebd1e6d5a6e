//! Errors, details, incomplete crawls and earlier golden formats.

use super::super::*;
use super::{graph, of_template, with_form};
use crate::model::{Control, ControlKind, Skip, State, StateId, StateKind, Target};
use crate::store::samples::{button, link, page, skipped, strings, url};

fn outline(states: Vec<State>, detail: Detail, is_cut: bool) -> Outline {
    let outline = LoadedGraph::of(&graph(states)).unwrap().outline(Granularity::Template, detail);
    Outline { stopped: is_cut.then(|| "hit-max-states(2)".to_owned()), ..outline }
}

fn through_file(outline: &Outline) -> Outline {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, outline.to_golden()).unwrap();
    Outline::read(file.path()).unwrap()
}

/// The report on a site's new states, given a golden file of its old ones.
fn report(
    old: Vec<State>,
    new: Vec<State>,
    detail: Detail,
    [was_cut, is_cut]: [bool; 2],
) -> Vec<String> {
    let golden = through_file(&outline(old, detail, was_cut));
    let Comparison { changes, not_compared } =
        compare_with_golden(&golden, &outline(new, detail, is_cut));
    report::text_lines(&changes, &not_compared)
}

fn failing(path: &str, status: u16) -> State {
    State { status: Some(status), error: Some("it failed".into()), ..page(path, "", Vec::new()) }
}

fn home(controls: &[Control]) -> State {
    page("/", "Home", [&[link("Pots", "/pots"), link("Kilns", "/kilns")], controls].concat())
}

fn site() -> Vec<State> {
    vec![
        home(&[]),
        page("/pots", "Pots", vec![link("Glazes", "/glazes"), button("Print")]),
        with_form("/kilns", "Kilns", &["Fuel"]),
        page("/glazes", "Glazes", vec![button("Mix")]),
    ]
}

fn changed(change: impl FnOnce(&mut Vec<State>)) -> Vec<State> {
    let mut states = site();
    change(&mut states);
    states
}

#[test]
fn a_failing_page_comes_first_with_what_it_takes_away() {
    let new = || {
        changed(|all| {
            (all[0], all[1]) = (home(&[button("Help")]), failing("/pots", 500));
            all.pop();
        })
    };
    for (detail, cuts) in
        [(Detail::Full, [false; 2]), (Detail::Full, [true; 2]), (Detail::Basic, [false; 2])]
    {
        assert_eq!(
            report(site(), new(), detail, cuts),
            [
                "/pots now answers 500",
                "    state removed: /glazes (Glazes)",
                "    control removed: Glazes (link to /glazes) at /pots",
                "    control removed: Print (button) at /pots",
                "control added: Help (button) at /",
            ]
        );
    }
}

#[test]
fn what_an_earlier_golden_lacks_is_no_change() {
    let rich = || {
        let mut all = changed(|all| {
            all[0] = home(&[
                link("Lost", "/lost"),
                link("First", "/orders/1"),
                link("Gone", "/orders/9"),
            ]);
            all[1].script_errors = strings(&["TypeError: x"]);
            all[2].forms[0].fields[0].options = Some(strings(&["Gas", "Wood"]));
            all[2].forms[0].method = Some("POST".into());
        });
        let order = of_template("t", page("/orders/1", "Order", vec![button("Ship")]));
        all.extend([failing("/lost", 404), order, failing("/orders/9", 404)]);
        all
    };
    let golden = outline(rich(), Detail::Basic, false).to_golden();
    assert!(golden.starts_with(r#"{"golden": 2"#) && !golden.contains("404"), "{golden}");
    assert_eq!(report(rich(), rich(), Detail::Basic, [false; 2]), [""; 0]);
    assert_eq!(report(rich(), rich(), Detail::Full, [false; 2]), [""; 0]);
}

#[test]
fn options_limits_and_a_forms_target_are_compared() {
    let with = |options: &[&str], length, target: &str| {
        changed(|all| {
            let form = &mut all[2].forms[0];
            (form.method, form.target) = (Some("POST".into()), Some(url(target)));
            (form.fields[0].label, form.fields[0].options) =
                ("Fuel (a · b)".into(), Some(strings(options)));
            form.fields[0].constraints.max_length = length;
        })
    };
    let lines = report(
        with(&["Gas", "19%"], None, "/fire/7"),
        with(&["20%", "Gas"], Some(9), "/cool/8"),
        Detail::Full,
        [false; 2],
    );
    for part in [
        "(it is sent: POST /fire/* → POST /cool/*) at /kilns",
        "Fuel (a - b) (maxlength: none → 9; options removed: 19%; options added: 20%) at /kilns",
    ] {
        assert!(lines.iter().any(|line| line.ends_with(part)), "{lines:#?}");
    }
}

#[test]
fn what_lies_beyond_a_cut_is_not_compared_on_either_side() {
    let short = || site().into_iter().step_by(2).collect::<Vec<_>>();
    let unseen = ["Not compared, since a crawl stopped early: /glazes, /pots"];
    assert_eq!(report(site(), short(), Detail::Full, [false, true]), unseen);
    assert_eq!(report(short(), site(), Detail::Full, [true, false]), unseen);
    assert_eq!(report(site(), short(), Detail::Full, [false; 2])[0], "state removed: /pots (Pots)");

    let unlinked = changed(|all| {
        all[1].controls.remove(0);
        all.pop();
    });
    assert_eq!(
        report(site(), unlinked, Detail::Full, [true; 2])[0],
        "state removed: /glazes (Glazes)"
    );
}

#[test]
fn a_cut_crawl_still_shows_a_lost_link_beside_rows_and_a_dead_button() {
    let list = |own: Vec<Control>| {
        let rows = (1..4).map(|id| link(&"abc"[..id], &format!("/pots/{id}")));
        let pot = |id| of_template("t", page(&format!("/pots/{id}"), "Pot", Vec::new()));
        let pages = [
            page("/pots", "Pots", rows.chain(own).collect()),
            page("/pots/new", "New", Vec::new()),
        ];
        [home(&[link("Add", "/pots/new")])]
            .into_iter()
            .chain(pages)
            .chain((1..4).map(pot))
            .collect()
    };
    let save = Control { kind: ControlKind::Submit, ..button("Save") };
    let lines = report(
        list(vec![link("New pot", "/pots/new"), save]),
        list(vec![button("Save")]),
        Detail::Full,
        [true; 2],
    );
    assert_eq!(lines[0], "control removed: New pot (link to /pots/new) at /pots");
    assert_eq!(lines[1], "control changed: Save (submit → button) at /pots");
}

#[test]
fn a_dialog_is_lost_only_if_its_opener_was_tried() {
    let with_dialog = |name: &str| {
        changed(|all| {
            let id = StateId("dialog".into());
            all[3].controls = vec![button(name)];
            all[3].controls[0].outcome.target = Some(Target::State(id.clone()));
            let within = Some(all[3].id.clone());
            all.push(State {
                id,
                within,
                kind: StateKind::Dialog,
                ..with_form("/glazes", "Mixing", &["Ash"])
            });
        })
    };
    let compare = |new| report(with_dialog("Mix"), new, Detail::Full, [true; 2]);
    assert_eq!(compare(site())[0], "state removed: /glazes › Mix (“Mix” no longer opens it)");
    let untried = changed(|all| all[3].controls = vec![skipped(button("Mix"), Skip::Budget)]);
    assert_eq!(compare(untried), ["Not compared, since a crawl stopped early: /glazes › Mix"]);
    assert_eq!(compare(with_dialog("Blend")), ["control renamed: Mix (to Blend) at /glazes"]);
}

#[test]
fn what_many_states_share_is_written_once_and_missed_on_any_of_them() {
    let tabs = ["code", "wiki", "tags", "runs", "keys"];
    let with = |lacking: &str| {
        let links =
            tabs.map(|tab| link(&format!("The {tab} of the shed"), &format!("/shed/{tab}")));
        let pages = tabs.iter().map(|tab| {
            let print = (*tab != lacking).then(|| button("Print this page"));
            let mut page =
                page(&format!("/shed/{tab}"), tab, links.iter().cloned().chain(print).collect());
            page.script_errors = strings(&["TypeError: the tide is out"]);
            of_template(tab, page)
        });
        [home(&[link("Shed", "/shed/code")])].into_iter().chain(pages).collect::<Vec<_>>()
    };
    let golden = outline(with(""), Detail::Full, false).to_golden();
    assert_eq!(
        ["The wiki of", "Print this", "the tide"].map(|it| golden.matches(it).count()),
        [1; 3],
        "{golden}"
    );
    assert_eq!(report(with(""), with(""), Detail::Full, [false; 2]), [""; 0]);
    assert_eq!(
        report(with(""), with("tags"), Detail::Full, [false; 2]),
        ["control removed: Print this page (button) at /shed/tags"]
    );
}
