//! Which control answers a goal, and when none does.

use super::{club, with_form, within};
use crate::model::{Control, Form, State, StateId, Target};
use crate::query::{HowTo, HowToParams, HowToStatus, howto, list_forms};
use crate::store::Graph;
use crate::store::samples::*;

pub fn ask(graph: &Graph, goal: &str) -> HowTo {
    howto(graph, &HowToParams { goal: Some(goal.into()), ..HowToParams::default() }).unwrap()
}

/// Where the answer leads, and in how many clicks.
pub fn answer(graph: &Graph, goal: &str) -> Option<(String, usize)> {
    let best = ask(graph, goal).results.pop()?;
    Some((best.opens_at.or(best.download_url)?.replace(&url(""), ""), best.clicks))
}

#[test]
fn the_sites_name_in_titles_is_no_subject() {
    let titled = |path, title, controls| State {
        title: format!("{title} · Quay Kayak Hire"),
        ..page(path, title, controls)
    };
    let links = vec![link("Change password", "/password"), link("Bookings", "/bookings")];
    let graph = in_memory(
        [
            titled("/", "Home", links),
            titled("/bookings", "Bookings", vec![link("Add", "/bookings/new")]),
            with_form(titled("/bookings/new", "New booking", Vec::new()), &["Day"]),
            with_form(titled("/password", "Change password", Vec::new()), &["Old", "New"]),
        ]
        .map(visit),
    );
    for goal in ["edit a kayak", "add a kayak", "view kayaks"] {
        assert_eq!(ask(&graph, goal).status, HowToStatus::NoMatch, "{goal}");
    }
    let in_site = answer(&graph, "change my password in Quay Kayak Hire");
    assert_eq!(in_site, Some(("/password".to_owned(), 1)));
}

#[test]
fn verb_context_and_words_pick_the_control() {
    let graph = club();
    for (goal, path, clicks) in [
        ("add a boat", "/boats/new", 1),
        ("How do I create new boats?", "/boats/new", 1),
        ("adding a baot", "/boats/new", 1),
        ("list all boats", "/boats", 1),
        ("moorings", "/moorings", 1),
        ("edit the boat Tern", "/boats/2", 2),
        ("remove the boat Tern", "/boats/2/drop", 3),
        ("export boats as a spreadsheet", "/boats.csv", 2),
        ("download", "/boats.csv", 2),
        ("change my time zone", "/prefs", 2),
        ("open the settings", "/prefs", 2),
        ("sign out", "/bye", 2),
    ] {
        assert_eq!(answer(&graph, goal), Some((path.to_owned(), clicks)), "{goal}");
    }
}

#[test]
fn what_the_app_cannot_do_is_refused_with_what_came_nearest() {
    let graph = club();
    for goal in [
        "add a mooring",
        "delete a mooring",
        "export moorings",
        "insure a boat",
        "delete the boat Gannet",
    ] {
        let found = ask(&graph, goal);
        assert_eq!(found.status, HowToStatus::NoMatch, "{goal}: {:?}", found.results);
        assert!(found.low_confidence.unwrap()[0].score > 0.0, "{goal}");
    }
    assert_eq!(ask(&graph, "add a regatta").candidates, ["Add regatta"]);
}

#[test]
fn an_answer_says_how_and_why() {
    let graph = club();
    let add = ask(&graph, "add a boat").results.remove(0);
    assert_eq!(add.steps[1], "Click the “Add” button in “Boats”");
    assert_eq!(add.why, ["its name has the verb", "“boat” is in the title of what it opens"]);
    assert_eq!(add.form.unwrap().field_count, 3);
    assert_eq!(
        ask(&graph, "log out").results[0].steps[1..],
        ["Hover over “Account”", "Click “Log out”"]
    );
}

#[test]
fn a_start_shortens_the_route_or_is_reported() {
    let graph = club();
    let from = |start: &str, goal: &str| {
        let params = HowToParams {
            goal: Some(goal.into()),
            start: Some(start.into()),
            ..HowToParams::default()
        };
        let found = howto(&graph, &params).unwrap();
        (found.results[0].clicks, found.warnings.len())
    };
    assert_eq!(from(&url("/boats/?page=2"), "delete Tern"), (2, 0));
    assert_eq!(from("/boats/new", "add a boat"), (0, 0));
    assert_eq!(from("/nowhere", "delete Tern"), (3, 1));
}

#[test]
fn a_pattern_finds_names_and_a_bad_one_is_explained() {
    let matching = |pattern: &str| {
        howto(
            &club(),
            &HowToParams { pattern: Some(pattern.into()), all: true, ..HowToParams::default() },
        )
        .unwrap()
    };
    let labels: Vec<_> =
        matching("^tern|^moor").results.into_iter().map(|one| one.trigger_label).collect();
    assert_eq!(labels, ["Tern", "Moorings"]);
    assert!(matching("(").error.unwrap().contains("unclosed group"));
}

#[test]
fn other_languages_are_understood() {
    for (language, [add, things, others], goal, trap) in [
        (
            "es",
            ["Añadir", "Embarcaciones", "Socios"],
            "¿cómo creo una embarcación?",
            "borrar una embarcación",
        ),
        (
            "de",
            ["Hinzufügen", "Liegeplätze", "Boote"],
            "einen Liegeplatz anlegen",
            "Liegeplatz löschen",
        ),
        (
            "de",
            ["Hinzufügen", "Vereinsboote", "Plätze"],
            "Verein Boote erstellen",
            "Vereinsboot exportieren",
        ),
        ("fr", ["Ajouter", "Bateaux", "Places"], "créer un bateau", "supprimer un bateau"),
        (
            "pt-BR",
            ["Adicionar", "Embarcações", "Vagas"],
            "cadastrar uma embarcação",
            "excluir embarcação",
        ),
        ("ja", ["追加", "係留場所", "会員"], "係留場所を作成するには", "係留場所削除"),
        ("it", ["Aggiungi", "Ormeggi", "Soci"], "come creo un ormeggio?", "eliminare un ormeggio"),
        ("nl", ["Toevoegen", "Ligplaatsen", "Leden"], "maak een ligplaats aan", "ligplaats wissen"),
        ("ru", ["Добавить", "Лодки", "Причалы"], "как создать лодку?", "удалить лодку"),
        ("zh-CN", ["添加", "泊位", "会员"], "如何新建一个泊位？", "怎么删除泊位"),
    ] {
        let controls = vec![within(others, link(add, "/1")), within(things, link(add, "/2"))];
        let root = State { language: Some(language.into()), ..page("/", "", controls) };
        let forms = ["/1", "/2"].map(|path| with_form(page(path, "", Vec::new()), &["x"]));
        let graph = in_memory([root].into_iter().chain(forms).map(visit));
        assert_eq!(answer(&graph, goal), Some(("/2".to_owned(), 1)), "{goal}");
        assert_eq!(ask(&graph, trap).status, HowToStatus::NoMatch, "{trap}");
    }
}

/// A site whose start page links to these pages by their labels.
fn linking_to(pages: Vec<State>) -> Graph {
    let links: Vec<_> = pages.iter().map(|one| link(&one.label, &one.id.0)).collect();
    in_memory([page("/", "Club", links)].into_iter().chain(pages).map(visit))
}

#[test]
fn a_form_with_the_method_get_edits_only_if_it_saves() {
    let with_get = |path, title, field, button| {
        let submit_buttons = strings(&[button]);
        let form = Form { method: Some("GET".into()), submit_buttons, ..form(&[field]) };
        State { forms: vec![form], ..page(path, title, Vec::new()) }
    };
    let graph = linking_to(vec![
        with_get("/radio", "Radio", "Channel", "Save"),
        with_get("/log", "Log", "Season", "Go"),
    ]);
    assert_eq!(answer(&graph, "change the channel"), Some(("/radio".into(), 1)));
    assert_eq!(ask(&graph, "change the season").status, HowToStatus::NoMatch);
}

#[test]
fn an_upload_takes_what_it_accepts_or_else_any_file() {
    let upload = |name, accept: Option<&str>| {
        let mut form = form(&["Source"]);
        (form.fields[0].kind, form.fields[0].accept) = ("file".into(), accept.map(Into::into));
        linking_to(vec![State { forms: vec![form], ..page("/in", name, Vec::new()) }])
    };
    for (name, accept, status) in [
        ("Upload file", None, HowToStatus::Ok),
        ("Upload", Some("image/*"), HowToStatus::Ok),
        ("Upload file", Some(".csv"), HowToStatus::NoMatch),
        ("Import", None, HowToStatus::NoMatch),
    ] {
        assert_eq!(ask(&upload(name, accept), "upload a photo").status, status, "{name}");
    }
}

#[test]
fn a_search_page_comes_before_a_list_with_a_search_box() {
    let search_box = Form { secondary: true, submit_buttons: strings(&["Search"]), ..form(&["q"]) };
    let labels = "Skipper a b c d e f g h i j k Berth".split(' ').collect::<Vec<_>>();
    let graph = linking_to(vec![
        State { forms: vec![search_box], ..page("/mine", "Your boats", Vec::new()) },
        State { label: "Search".into(), ..with_form(page("/find", "Boat", Vec::new()), &labels) },
    ]);
    for goal in ["search boats", "search boats by skipper and berth"] {
        assert_eq!(answer(&graph, goal), Some(("/find".into(), 1)), "{goal}");
    }
}

#[test]
fn a_panel_that_pages_share_opens_on_the_page_that_was_asked_for() {
    let mut opener = button("Search");
    opener.outcome.target = Some(Target::State(StateId("panel".into())));
    let panel = State {
        id: StateId("panel".into()),
        within: Some(StateId("/boats".into())),
        ..with_form(page("/boats", "Search", Vec::new()), &["Name"])
    };
    let links = vec![link("Boats", "/boats"), link("Crew", "/crew")];
    let crew = page("/crew", "Crew", vec![within("Skippers", opener.clone())]);
    let states = [page("/", "Club", links), page("/boats", "Boats", vec![opener]), panel, crew];
    let found = ask(&in_memory(states.map(visit)), "search the skippers").results.remove(0);
    assert_eq!((found.state_url, found.opens_at), (url("/crew"), None));
}

#[test]
fn each_form_and_download_is_listed_once() {
    let forms = list_forms(&club()).unwrap().forms;
    let listed: Vec<_> =
        forms.iter().map(|form| (form.label.as_str(), form.clicks, form.field_count)).collect();
    let expected = [
        ("Add", Some(1), Some(3)),
        ("Preferences", Some(2), Some(2)),
        ("CSV", Some(2), None),
        ("Petrel", Some(2), Some(1)),
        ("Tern", Some(2), Some(1)),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn an_exported_graph_still_answers() {
    let dir = tempfile::TempDir::new().unwrap();
    let path = dir.path().join("graph.json");
    let (mut interaction, mut link) = (Vec::new(), Vec::new());
    crate::export::pinchtab::write_interaction_graph(&club(), true, &mut interaction)
        .unwrap()
        .unwrap();
    crate::export::pinchtab::write_link_graph(&club(), &mut link).unwrap().unwrap();
    for export in [interaction, link] {
        std::fs::write(&path, export).unwrap();
        let graph = Graph::from_file(&path).unwrap();
        assert_eq!(answer(&graph, "add a boat"), Some(("/boats/new".to_owned(), 1)));
        assert_eq!(answer(&graph, "download CSV"), Some(("/boats.csv".to_owned(), 2)));
    }
}

#[test]
fn standing_near_the_words_is_not_enough() {
    let mut invoice = with_form(
        page("/invoices/1", "Invoice 1", vec![link("Add note", "/invoices/1/note")]),
        &["Text"],
    );
    invoice.forms[0].submit_buttons = strings(&["Add comment"]);
    invoice.headings = strings(&["Invoice 1", "Shipping address", "Late fees", "Tax rates"]);
    let graph =
        in_memory([page("/", "", vec![link("Invoice 1", "/invoices/1")]), invoice].map(visit));
    for goal in ["add an invoice", "shipping rates"] {
        assert_eq!(answer(&graph, goal), None, "{goal}");
    }
    for goal in ["add a comment to an invoice", "tax rates"] {
        assert_eq!(answer(&graph, goal), Some(("/invoices/1".to_owned(), 1)), "{goal}");
    }
}

#[test]
fn a_link_that_answered_with_a_file_is_a_download() {
    let mut change = visit(page("/", "", vec![link("Tide table", "/fetch?id=1")]));
    change.unvisited.push((address("/fetch?id=1"), crate::model::Skip::Download));
    let found = ask(&in_memory([change]), "download the tide table");
    assert_eq!(found.results[0].download_url, Some(url("/fetch?id=1")));
}

#[test]
fn a_tool_in_the_navigation_belongs_to_the_page_that_its_url_names() {
    let tool = |name, path| Control { navigation: true, ..link(name, path) };
    let tools = vec![tool("Edit", "/p/7?mode=source"), tool("Delete", "/account/close")];
    let graph = in_memory(
        [page("/", "", vec![link("Knots", "/p/7")]), page("/p/7", "Knots", tools)].map(visit),
    );
    assert_eq!(answer(&graph, "edit knots"), Some(("/p/7?mode=source".to_owned(), 2)));
    assert_eq!(answer(&graph, "delete knots"), None);
}

/// The answers of a site whose start page links to each of these pages by its title.
fn assert_answers(pages: Vec<State>, more: Vec<Control>, cases: &[(&str, Option<&str>)]) {
    let links = pages.iter().map(|one| link(&one.title, &one.id.0)).chain(more);
    let graph = in_memory([page("/", "", links.collect())].into_iter().chain(pages).map(visit));
    for (goal, path) in cases {
        assert_eq!(answer(&graph, goal).map(|found| found.0).as_deref(), *path, "{goal}");
    }
}

#[test]
fn words_count_by_the_part_that_they_play() {
    let tools = vec![link("Invite skipper", "/i")];
    let forms = vec![Form { method: Some("GET".into()), ..form(&["Depth"]) }];
    let filter = State { forms, ..page("/moorings", "Moorings", Vec::new()) };
    let pages = vec![
        page("/tern", "Tern", tools),
        with_form(page("/members/1", "Member", Vec::new()), &["Email"]),
        with_form(page("/prefs", "Preferences", Vec::new()), &["Language"]),
        page("/guests/ban", "Suspend a guest", Vec::new()),
        page("/catalogue", "Catalogue", Vec::new()),
        filter,
    ];
    let away = Control { href: Some("http://other.test/tides/x".into()), ..button("Almanac") };
    let cases = [
        ("add a skipper", Some("/i")),
        ("switch the planner to German", Some("/prefs")),
        ("email a member", None),
        ("list guests", None),
        ("edit a mooring", None),
        ("view the logue", None),
        ("view tides", None),
        ("view the almanac", Some("http://other.test/tides/x")),
    ];
    assert_answers(pages, vec![skipped(away, crate::model::Skip::External)], &cases);
}

#[test]
fn words_strewn_over_a_long_form_say_nothing() {
    let mut labels = vec!["Harbour dues", "Night watch"];
    labels.extend(["Other"; 12]);
    let pages = vec![with_form(page("/setup", "Setup", Vec::new()), &labels)];
    let cases = [("change the harbour dues", Some("/setup")), ("change the harbour watch", None)];
    assert_answers(pages, Vec::new(), &cases);
}

#[test]
fn a_form_that_only_removes_is_meant_only_by_a_goal_to_remove() {
    let sent_by = |button, label| Form { submit_buttons: strings(&[button]), ..form(&[label]) };
    let forms = vec![sent_by("Remove", "Row"), sent_by("Add", "Subject")];
    let rights = State { forms, ..page("/rights", "Permissions", Vec::new()) };
    let graph = in_memory([page("/", "", vec![link("Permissions", "/rights")]), rights].map(visit));
    for (goal, label) in [("permissions", "Subject"), ("remove a permission", "Row")] {
        let form = ask(&graph, goal).results.remove(0).form.unwrap();
        assert_eq!(form.fields[0].label, label, "{goal}");
    }
}

#[test]
fn a_sort_or_a_filter_does_no_other_action() {
    let tools = vec![
        link("Email", "/crew?sort=2"),
        link("Archived", "/crew?status=archived"),
        link("Print", "/crew?layout=print"),
    ];
    let views = ["/crew?sort=2", "/crew?status=archived", "/crew?layout=print"];
    let pages = views.map(|path| page(path, "Crew", Vec::new()));
    let start = [page("/", "", vec![link("Crew", "/crew")]), page("/crew", "Crew", tools)];
    let graph = in_memory(start.into_iter().chain(pages).map(visit));
    for (goal, path) in [
        ("email the crew", None),
        ("archive the crew", None),
        ("sort the crew by email", Some("/crew?sort=2")),
        ("archived crew", Some("/crew?status=archived")),
        ("print the crew", Some("/crew?layout=print")),
    ] {
        assert_eq!(answer(&graph, goal).map(|found| found.0).as_deref(), path, "{goal}");
    }
}

#[test]
fn a_pages_query_counts_only_if_it_is_short_and_has_the_very_word() {
    let long = format!("/boats?user=any{}", "&column=all".repeat(10));
    for (view, whom, clicks) in
        [("/boats?user=7", "user", 3), ("/boats?user=7", "colleague", 2), (&long, "user", 2)]
    {
        let start = page("/", "", vec![link("Boats", "/boats")]);
        let boats =
            page("/boats", "Boats", vec![within("Top", button("Share")), link("Some", view)]);
        let some = page(view, "Boats", vec![within("Side", button("Share"))]);
        let graph = in_memory([start, boats, some].map(visit));
        let found = ask(&graph, &format!("share the boats with a {whom}"));
        // The two buttons are close, so the better one may be only the first choice.
        let first = found.results.iter().chain(found.low_confidence.iter().flatten()).next();
        assert_eq!(first.unwrap().clicks, clicks, "{view} {whom}");
    }
}
