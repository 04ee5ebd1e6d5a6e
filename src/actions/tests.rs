use super::{ActionsByState, Arrival, Deriver};
use crate::model::{
    Action, ActionType, Change, Collection, Control, ControlKind, Form, Item, Link, Skip, State,
    StateId, StateKind, Target, TemplateId, Trigger,
};
use crate::store::samples::{button, form, link, page, skipped, strings, url, visit};

fn derive_after(states: &[State], earlier: &[Action]) -> Vec<Action> {
    let visits = states.iter().cloned().map(visit);
    let addresses = visits.flat_map(|visit| visit.addresses).collect();
    let root = Some(StateId("/".into()));
    let mut deriver = Deriver::new(Change { root, addresses, ..Change::default() });
    states.iter().for_each(|state| deriver.add(state.clone()));
    deriver.finish(earlier)
}

fn derive(states: &[State]) -> Vec<Action> {
    derive_after(states, &[])
}

fn ids(actions: &[Action]) -> Vec<&str> {
    let listed = actions.iter().filter(|action| !action.secondary);
    let mut ids: Vec<_> = listed.map(|action| action.id.as_str()).collect();
    ids.sort_unstable();
    ids
}

fn get<'a>(actions: &'a [Action], id: &str) -> &'a Action {
    let found = actions.iter().find(|action| action.id == id);
    found.unwrap_or_else(|| panic!("no {id} among {:?}", ids(actions)))
}

fn menu(name: &str, path: &str) -> Control {
    Control { navigation: true, ..link(name, path) }
}

fn posted(labels: &[&str], buttons: &[&str]) -> Form {
    Form { method: Some("POST".into()), submit_buttons: strings(buttons), ..form(labels) }
}

fn shaped(template: &str, state: State) -> State {
    State { template: Some(TemplateId(template.into())), ..state }
}

fn with_form(state: State, form: Form) -> State {
    State { forms: vec![form], ..state }
}

/// A page whose table links each row's name to a path.
fn list(path: &str, title: &str, rows: &[(&str, &str)], mut controls: Vec<Control>) -> State {
    let item = |(name, path): &(&str, &str)| Item {
        cells: strings(&[name, "open"]),
        links: vec![Link { text: (*name).into(), href: url(path) }],
        ..Item::default()
    };
    let items = rows.iter().map(item).collect();
    let table = Collection { columns: strings(&[title, "State"]), items, ..Collection::default() };
    controls.extend(rows.iter().map(|(name, path)| link(name, path)));
    shaped(title, State { collections: vec![table], ..page(path, title, controls) })
}

fn tickets() -> Vec<State> {
    let ticket = |number: u32, title| {
        let delete = link("Delete", &format!("/tickets/{number}/delete"));
        let state =
            page(&format!("/tickets/{number}"), title, vec![skipped(delete, Skip::Destructive)]);
        shaped("ticket", with_form(state, posted(&["Comment"], &["Close ticket", "Comment"])))
    };
    let rows = [("Leak", "/tickets/1"), ("Rust", "/tickets/2")];
    let tools = vec![link("New ticket", "/tickets/new"), link("State", "/tickets?sort=state")];
    let fields = posted(&["Title", "Due date:", "On"], &["Cancel", "Save", "Save and add another"]);
    vec![
        page("/", "Home", vec![menu("Tickets", "/tickets")]),
        list("/tickets", "Tickets", &rows, tools),
        list("/tickets?sort=state", "Tickets", &rows, Vec::new()),
        with_form(page("/tickets/new", "New ticket", Vec::new()), fields),
        ticket(1, "Leak"),
        ticket(2, "Rust"),
    ]
}

#[test]
fn records_fold_and_each_submit_button_is_an_action() {
    let actions = derive(&tickets());
    assert_eq!(
        ids(&actions),
        [
            "close_ticket",
            "comment_ticket",
            "create_ticket",
            "create_ticket_save_and_add_another",
            "delete_ticket",
            "list_tickets",
            "view_home",
            "view_ticket",
        ]
    );
    let close = get(&actions, "close_ticket");
    let record = close.record.as_ref().unwrap();
    assert_eq!(close.pattern.to_string(), "/tickets/{ticket}");
    assert_eq!((close.kind, close.writes, close.states.len()), (ActionType::Command, true, 2));
    assert_eq!(close.request.as_deref(), Some("POST /tickets/{ticket}"));
    assert_eq!((record.noun.as_str(), record.required, record.in_row), ("ticket", true, false));
    assert_eq!(record.lists, [StateId("/tickets".into())]);

    let create = get(&actions, "create_ticket");
    let inputs: Vec<_> = create.inputs.iter().map(|input| input.name.as_str()).collect();
    assert_eq!(inputs, ["title", "due_date", "on_value"]);
    assert_eq!((create.kind, create.trigger_name()), (ActionType::Create, Some("Save")));
    assert_eq!(create.record, None);
}

#[test]
fn the_order_of_the_states_does_not_matter() {
    let mut reversed = tickets();
    reversed.reverse();
    assert_eq!(derive(&reversed), derive(&tickets()));
}

#[test]
fn listed_names_are_records_only_if_their_pages_are_alike() {
    let site = |second_form: &[&str]| {
        let rows = [("Tern", "/fleet/tern"), ("Gull", "/fleet/gull")];
        let boat = |path, title, fields| {
            shaped("boat", with_form(page(path, title, Vec::new()), posted(fields, &["Launch"])))
        };
        derive(&[
            list("/", "Boats", &rows, Vec::new()),
            boat("/fleet/tern", "Tern", &["Crew"]),
            boat("/fleet/gull", "Gull", second_form),
        ])
    };
    assert_eq!(get(&site(&["Crew"]), "launch_fleet").pattern.to_string(), "/fleet/{fleet}");
    let different = site(&["Price", "Colour"]);
    assert!(different.iter().all(|action| action.record.is_none()), "{:?}", ids(&different));
}

#[test]
fn a_name_of_two_segments_is_one_record() {
    let rows = [("ada/tides", "/ada/tides"), ("bo/moon", "/bo/moon")];
    let mut states = vec![page("/", "Home", vec![menu("Projects", "/projects")])];
    states.push(list("/projects", "Projects", &rows, Vec::new()));
    for (name, path) in rows {
        let new = format!("{path}/notes/new");
        states.push(shaped("project", page(path, name, vec![link("New note", &new)])));
        let form = posted(&["Text"], &["Create note"]);
        states.push(shaped("note", with_form(page(&new, "New note", Vec::new()), form)));
    }
    let actions = derive(&states);
    let create = get(&actions, "create_note");
    assert_eq!(create.pattern.to_string(), "/{owner}/{project}/notes/new");
    let record = create.record.as_ref().unwrap();
    assert_eq!(record.pattern.as_ref().unwrap().to_string(), "/{owner}/{project}");
    assert!(record.required);
}

#[test]
fn a_feed_of_several_kinds_of_page_is_no_list_of_owners() {
    let rows = [("Guide", "/wiki/guide"), ("Spring", "/milestone/spring"), ("Leak", "/ticket/1")];
    let mut states = vec![list("/", "Timeline", &rows, Vec::new())];
    for (name, path) in rows {
        states.push(shaped("same", page(path, name, Vec::new())));
        states.push(shaped("same", page(&format!("{path}/files"), name, Vec::new())));
    }
    for action in derive(&states) {
        assert_eq!(action.pattern.parts.first().and_then(|part| part.variable()), None);
    }
}

#[test]
fn a_script_names_its_record_and_its_page_in_the_query() {
    let mut states = vec![page("/", "Home", Vec::new())];
    for name in ["buns", "rye"] {
        let [view, edit] = ["", "&do=edit"].map(|rest| format!("/w.php?id={name}{rest}"));
        states[0].controls.push(link(name, &view));
        states.push(shaped("article", page(&view, name, vec![menu("Edit this page", &edit)])));
        let editor = State { label: "Edit this page".into(), ..page(&edit, name, Vec::new()) };
        states.push(shaped("editor", with_form(editor, posted(&["Text"], &["Save"]))));
    }
    let actions = derive(&states);
    let edit = get(&actions, "edit_page");
    assert_eq!(edit.pattern.to_string(), "/w.php?do=edit&id={item}");
    assert!(edit.record.as_ref().unwrap().required);
}

#[test]
fn an_id_that_repeats_in_each_folder_keeps_its_folder() {
    let mut states = vec![page("/", "Home", Vec::new())];
    for (folder, subject) in [("Inbox", "Leak"), ("Sent", "Rust")] {
        let path = format!("/m.php?action=show&box={folder}&uid=1");
        states[0].controls.push(link(subject, &path));
        let delete = skipped(button("Delete"), Skip::Destructive);
        let message = State { headings: strings(&[subject]), ..page(&path, subject, vec![delete]) };
        states.push(shaped("message", message));
    }
    let patterns: Vec<_> = derive(&states).iter().map(|one| one.pattern.to_string()).collect();
    assert!(patterns.contains(&"/m.php?action=show&box={box}&uid={item}".into()), "{patterns:?}");
}

#[test]
fn a_button_in_each_row_is_one_action_on_a_row() {
    let archive =
        |row: &str| skipped(Control { context: strings(&[row]), ..button("Archive") }, Skip::Write);
    let rows = [("Leak", "/tickets/1"), ("Rust", "/tickets/2")];
    let actions = derive(&[list("/", "Tickets", &rows, vec![archive("Leak"), archive("Rust")])]);
    let record = get(&actions, "archive_ticket").record.as_ref().unwrap();
    assert!(record.in_row && record.required);
    assert_eq!(record.pattern.as_ref().unwrap().to_string(), "/tickets/{ticket}");
}

#[test]
fn the_users_own_page_needs_no_record_unless_it_is_deleted() {
    let user = |number: u32, name| {
        let state = page(&format!("/users/{number}"), name, Vec::new());
        shaped("user", with_form(state, posted(&["Name"], &["Update profile", "Delete account"])))
    };
    let home = page("/", "Home", vec![link("Ada", "/users/1"), menu("My profile", "/users/2")]);
    let actions = derive(&[home, user(1, "Ada"), user(2, "Bo")]);
    let update = get(&actions, "update_profile");
    assert_eq!(update.state, StateId("/users/2".into()));
    assert!(!update.record.as_ref().unwrap().required);
    assert!(get(&actions, "delete_account").record.as_ref().unwrap().required);
}

/// A page with a panel for each kind of key, whose buttons have one name.
fn keys(kinds: &[&str]) -> Vec<State> {
    let mut states = vec![page("/", "Keys", Vec::new())];
    for kind in kinds {
        let mut opener = Control { context: strings(&[kind]), ..button("Add key") };
        opener.outcome.target = Some(Target::State(StateId((*kind).into())));
        states[0].controls.push(opener);
        let form = Form { title: format!("{kind} keys"), ..posted(&[kind], &["Add key"]) };
        states.push(State {
            id: StateId((*kind).into()),
            kind: StateKind::Panel,
            within: Some(StateId("/".into())),
            ..with_form(page("/", "Add key", Vec::new()), form)
        });
    }
    states
}

#[test]
fn namesakes_are_told_apart_and_a_later_one_takes_no_id() {
    assert_eq!(ids(&derive(&keys(&["SSH", "GPG"]))), ["add_gpg_key", "add_ssh_key", "view_home"]);
    let again = derive_after(&keys(&["GPG", "SSH"]), &derive(&keys(&["SSH"])));
    assert_eq!(get(&again, "add_key").state, StateId("SSH".into()));
    assert_eq!(get(&again, "add_gpg_key").state, StateId("GPG".into()));
}

#[test]
fn ids_are_ascii_whatever_the_site_says() {
    let order =
        with_form(page("/orders/new", "注文", Vec::new()), posted(&["名前"], &["注文を追加"]));
    let hostile = skipped(button("$(reboot) `x` \"Ünpin\" ${HOME} all"), Skip::Write);
    let actions = derive(&[page("/", "家", vec![link("注文", "/orders/new"), hostile]), order]);
    let is_plain =
        |text: &str| text.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    for action in &actions {
        assert!(!action.id.is_empty() && is_plain(&action.id), "{}", action.id);
        assert!(action.inputs.iter().all(|input| is_plain(&input.name)));
    }
    assert!(
        actions.iter().any(|action| action.name == "注文を追加" && action.id.contains("orders"))
    );
}

#[test]
fn a_toolbar_is_no_action_and_a_control_of_unknown_effect_is_secondary() {
    let tools = vec![skipped(button("Add bold text"), Skip::Folded), button("Zoom in")];
    let actions = derive(&[page("/", "Home", tools)]);
    assert_eq!((actions.len(), ids(&actions)), (2, vec!["view_home"]));
    assert!(get(&actions, "zoom_in").secondary);
}

#[test]
fn a_route_ends_in_the_action_that_it_stands_for() {
    let states = tickets();
    let actions = derive(&states);
    let at = |host: usize, control: &Control, opens: Option<usize>, form| {
        let (host, opens) = (&states[host], opens.map(|index| &states[index]));
        let end = Arrival { host, control: Some(control), opens, form };
        ActionsByState::new(&actions).stood_for(&end).map(|action| action.id.as_str())
    };
    let [new, sort, _, rust] = &states[1].controls[..] else { panic!() };
    assert_eq!(at(1, new, Some(3), Some((0, None))), Some("create_ticket"));
    assert_eq!(at(1, sort, Some(2), None), Some("list_tickets"));
    assert_eq!(at(1, rust, Some(5), Some((0, Some("Comment")))), Some("comment_ticket"));
    assert_eq!(at(1, &link("Unseen", "/tickets/9"), None, None), Some("view_ticket"));
    assert_eq!(at(5, &states[5].controls[0], None, None), Some("delete_ticket"));
    assert!(
        matches!(&get(&actions, "delete_ticket").trigger, Trigger::Control(it) if it.kind == ControlKind::Link)
    );
}

/// The action with a name, which must be the only one.
fn named<'a>(actions: &'a [Action], name: &str) -> &'a Action {
    let found: Vec<_> = actions.iter().filter(|action| action.name.starts_with(name)).collect();
    assert_eq!(found.len(), 1, "{name} among {:?}", ids(actions));
    found[0]
}

fn needs_record(action: &Action) -> bool {
    action.record.as_ref().is_some_and(|record| record.required)
}

#[test]
fn the_id_of_a_write_that_has_gone_is_not_given_to_another() {
    let again = derive_after(&keys(&["GPG"]), &derive(&keys(&["SSH"])));
    assert_eq!(ids(&again), ["add_key_2", "view_home"]);
}

/// A page with a dialog for each command. They all have one field and one button.
fn dialogs(commands: &[&str]) -> Vec<State> {
    let mut states = keys(commands);
    for (index, command) in commands.iter().enumerate() {
        states[0].controls[index].name = (*command).into();
        states[0].controls[index].context.clear();
        (states[index + 1].title, states[index + 1].label) = Default::default();
        states[index + 1].forms = vec![posted(&["Name"], &["Save"])];
    }
    states
}

#[test]
fn dialogs_with_the_same_form_do_not_swap_ids() {
    let first = derive(&dialogs(&["Add viewer"]));
    for commands in [&["Add owner", "Add viewer"][..], &["Add owner"]] {
        let again = derive_after(&dialogs(commands), &first);
        assert_eq!(named(&again, "Add owner").id, "add_owner");
    }
}

#[test]
fn an_id_is_kept_when_a_part_of_its_url_turns_out_to_be_a_record() {
    let site = |rows: &[(&str, &str)]| {
        let mut states = vec![page("/", "Home", rows.iter().map(|it| link(it.0, it.1)).collect())];
        states.extend((rows.len() > 1).then(|| list("/boats", "Boats", rows, Vec::new())));
        let boat = |(name, path): &(&str, &str)| {
            let form = posted(&["Crew"], &["Launch boat"]);
            shaped("boat", with_form(page(path, name, Vec::new()), form))
        };
        states.extend(rows.iter().map(boat));
        states
    };
    let rows = [("Tern", "/boats/tern"), ("Gull", "/boats/gull")];
    let first = derive(&site(&rows[..1]));
    assert!(!needs_record(get(&first, "launch_boat")));
    assert!(needs_record(get(&derive_after(&site(&rows), &first), "launch_boat")));
}

#[test]
fn an_unchanged_site_keeps_all_its_ids() {
    for states in [tickets(), keys(&["SSH", "GPG"]), invitations(["管理者", "来客"])] {
        let first = derive(&states);
        assert_eq!(derive_after(&states, &first), first);
    }
}

fn invitations(titles: [&str; 2]) -> Vec<State> {
    let form = |title: &str| Form { title: title.into(), ..posted(&["Email"], &["Send invite"]) };
    vec![State { forms: titles.map(form).into(), ..page("/", "Team", Vec::new()) }]
}

#[test]
fn forms_that_differ_only_in_their_titles_are_two_actions() {
    let actions = derive(&invitations(["Owners", "Guests"]));
    assert_eq!(ids(&actions), ["send_invite_guests", "send_invite_owners"]);
    assert!(actions.iter().all(|action| action.record.is_none()));
}

#[test]
fn such_forms_keep_their_ids_in_any_order() {
    let first = derive(&invitations(["管理者", "来客"]));
    let again = derive_after(&invitations(["来客", "会員"]), &first);
    assert_eq!(named(&again, "Send invite: 来客").id, named(&first, "Send invite: 来客").id);
    assert!(!ids(&first).contains(&named(&again, "Send invite: 会員").id.as_str()));
}

#[test]
fn buttons_that_differ_only_in_an_aside_are_two_actions() {
    let form = posted(&["Text"], &["Send (to me)", "Send (to everyone)"]);
    let actions = derive(&[with_form(page("/", "News", Vec::new()), form)]);
    let mut buttons: Vec<_> = actions.iter().filter_map(Action::trigger_name).collect();
    buttons.sort_unstable();
    assert_eq!(buttons, ["Send (to everyone)", "Send (to me)"]);
    assert_ne!(actions[0].name, actions[1].name);
}

#[test]
fn a_write_that_a_page_repeats_needs_a_record_even_with_no_list() {
    let delete = |path| skipped(link("Delete", path), Skip::Destructive);
    let links = vec![delete("/notes/1/delete"), delete("/notes/2/delete")];
    assert!(needs_record(named(&derive(&[page("/", "Notes", links)]), "Delete")));

    let buttons = ["Delete “Leak”", "Delete “Rust”"].map(|it| skipped(button(it), Skip::Write));
    assert!(needs_record(named(&derive(&[page("/", "Notes", buttons.into())]), "Delete")));

    let top_and_bottom = vec![delete("/notes/1/delete"), delete("/notes/1/delete")];
    assert_eq!(named(&derive(&[page("/", "Note", top_and_bottom)]), "Delete").record, None);
}

#[test]
fn a_form_in_each_row_needs_a_record() {
    let rows = [("Rope", "/goods/1"), ("Tar", "/goods/2")];
    for titles in [["", ""], ["Rope", "Tar"]] {
        let form = |title: &str| Form { title: title.into(), ..posted(&["Count"], &["Reorder"]) };
        let cart = State { forms: titles.map(form).into(), ..list("/", "Cart", &rows, Vec::new()) };
        let actions = derive(&[cart]);
        assert!(named(&actions, "Reorder").record.as_ref().is_some_and(|it| it.in_row));
    }
}

#[test]
fn a_shortcut_to_one_record_leaves_the_action_of_all_records_alone() {
    let mut states = tickets();
    states[0].controls.push(skipped(link("Delete", "/tickets/1/delete"), Skip::Destructive));
    assert!(needs_record(get(&derive(&states), "delete_ticket")));
}

#[test]
fn buttons_with_one_name_that_send_different_requests_are_no_header() {
    let settings = |path: &str| {
        let mut reset = skipped(button("Reset all"), Skip::Write);
        reset.outcome.sends = vec![format!("POST /api{path}/reset")];
        shaped(path, page(path, path, vec![reset]))
    };
    let actions = derive(&["/settings", "/settings/mail", "/settings/theme"].map(settings));
    assert_eq!(actions.iter().filter(|action| action.writes).count(), 3);
}

#[test]
fn the_users_own_id_does_not_choose_another_record_with_that_id() {
    let post = |number: u32, title| {
        let state = page(&format!("/post.php?id={number}"), title, Vec::new());
        shaped("post", with_form(state, posted(&["Text"], &["Publish post"])))
    };
    let users = [("Ada", "/user.php?id=1"), ("Bo", "/user.php?id=2"), ("Cy", "/user.php?id=3")];
    let posts = [("Leak", "/post.php?id=1"), ("Rust", "/post.php?id=2")];
    let actions = derive(&[
        page("/", "Home", vec![menu("My profile", "/user.php?id=1"), menu("Posts", "/posts")]),
        list("/users", "Users", &users, Vec::new()),
        list("/posts", "Posts", &posts, Vec::new()),
        page("/user.php?id=1", "Ada", vec![link("Leak", "/post.php?id=1")]),
        post(1, "Leak"),
        post(2, "Rust"),
    ]);
    let record = get(&actions, "publish_post").record.as_ref().unwrap();
    assert_eq!((record.required, &record.lists[0]), (true, &StateId("/posts".into())));
}

/// A page of an app that has one title and one structure for all its routes.
fn route(path: &str, controls: Vec<Control>) -> State {
    shaped("app", page(path, "App", controls))
}

#[test]
fn a_record_in_a_side_bar_is_not_the_users_own() {
    let form = posted(&["Name"], &["Rename board"]);
    let board = with_form(route("/boards/1", Vec::new()), form);
    let (first, second) = (menu("Apollo", "/boards/1"), menu("Gemini", "/boards/2"));
    let unvisited_rival = [route("/", vec![first.clone(), second]), board.clone()];
    assert!(needs_record(get(&derive(&unvisited_rival), "rename_board")));

    let rows = [("Apollo", "/boards/1"), ("Gemini", "/boards/2")];
    let listed = [route("/", vec![first]), list("/boards", "App", &rows, Vec::new()), board];
    assert!(needs_record(get(&derive(&listed), "rename_board")));
}

#[test]
fn records_with_one_title_are_records_if_a_page_offers_a_choice_of_them() {
    let paths = ["/app?view=order&id=1", "/app?view=order&id=2"];
    let mut states = vec![route("/", paths.map(|path| link("Details", path)).into())];
    let form = posted(&["Reason"], &["Refund order"]);
    states.extend(paths.map(|path| with_form(route(path, Vec::new()), form.clone())));
    assert!(needs_record(get(&derive(&states), "refund_order")));
}

#[test]
fn a_list_in_the_menu_is_no_record_even_if_the_others_were_not_visited() {
    let rows = ["book", "coupon", "order", "user"].map(|name| (name, format!("/shop/{name}")));
    let rows: Vec<_> = rows.iter().map(|(name, path)| (*name, path.as_str())).collect();
    let side_bar = || vec![menu("Books", "/shop/book"), menu("Add", "/shop/book/add")];
    let add = page("/shop/book/add", "Add book", side_bar());
    let actions = derive(&[
        list("/", "Lists", &rows, side_bar()),
        page("/about", "About", side_bar()),
        page("/shop/book", "Books", side_bar()),
        with_form(add, posted(&["Title"], &["Save"])),
    ]);
    assert_eq!(get(&actions, "add_book").record, None);
}
