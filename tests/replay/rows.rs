//! Lists with a form or a button in each row.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::{Reply, Sandbox, Server};

const PARTS: [&str; 4] = ["Bolts steel", "Nuts steel", "Washers brass", "Nuts brass"];

/// A stock list that shows as many parts as `shown` says.
fn stock(shown: Arc<AtomicUsize>) -> Server {
    Server::new(move |request| {
        let row = |(id, part): (usize, &str)| {
            let cells = part.replace(' ', "<td>");
            format!(
                "<tr><td>{cells}<td><form method=post action=/stock><input type=hidden name=id value={id}>\
                 <input name=count aria-label=Quantity><button>Update</button></form>\
                 <td><form method=post action=/orders/{id}><button>Order more</button></form>"
            )
        };
        let rows: String = (1..).zip(PARTS).take(shown.load(Ordering::Relaxed)).map(row).collect();
        Some(Reply::html(match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/") => "<h1>Shop</h1><a href=/stock>Stock</a>".to_owned(),
            ("GET", "/stock") => format!(
                "<h1>Stock</h1><table><thead><tr><th>Part<th>Metal<th>Count<th>Order<tbody>{rows}</table>"
            ),
            _ => "<h1>Done</h1>".to_owned(),
        }))
    })
}

#[test]
fn a_form_that_more_rows_have_than_at_the_crawl_is_not_sent_for_the_first() {
    let shown = Arc::new(AtomicUsize::new(1));
    let (server, sandbox) = (stock(shown.clone()), Sandbox::new());
    sandbox.run(&["crawl", &server.url("/"), "--quiet"]).success();
    shown.store(3, Ordering::Relaxed);
    let done = sandbox.run(&["perform", "stock", "--set=Quantity=9", "--allow-submit", "--json"]);
    assert_eq!(server.writes(), [""; 0]);
    assert_eq!(done.json()["status"], "ambiguous_record", "{done}");
}

#[test]
fn guides_and_errors_say_which_row_they_mean() {
    let (server, sandbox) = (stock(Arc::new(AtomicUsize::new(4))), Sandbox::new());
    sandbox.run(&["crawl", &server.url("/"), "--quiet"]).success();
    assert!(sandbox.run(&["actions", "--kind=list"]).success().stdout.contains("list_stock"));
    let guide = |action| {
        sandbox.run(&["howto", action, "--on=Washers", "--emit=markdown"]).success().stdout
    };
    let (order, edit) = (guide("--action=order_more"), guide("--action=edit_quantity"));
    assert!(order.starts_with("# How to: Order more\n"), "{order}");
    assert!(order.ends_with("Click “Order more” in “Washers”\n"), "{order}");
    assert!(edit.contains("Fill in the form in “Washers”."), "{edit}");

    let perform = |on| {
        let flags = ["--action=edit_quantity", "--set=Quantity=9", "--allow-submit", "--json"];
        sandbox.run(&[&["perform", on], &flags[..]].concat()).json()
    };
    let twins = perform("--on=Nuts");
    assert!(twins["candidates"][1].as_str().unwrap().contains("Nuts brass"), "{twins:#}");
    assert_eq!(perform("--on=Nuts brass")["submitted"], true);
    let requests = server.requests().into_iter().filter(|request| request.method == "POST");
    assert_eq!(requests.map(|request| request.body).collect::<Vec<_>>(), ["id=4&count=9"]);

    let missed = sandbox.run(&["perform", "order more long blind rivets"]).to_string();
    assert!(missed.contains("--action order_more"), "{missed}");
}

#[test]
fn of_cards_with_the_same_form_only_the_named_one_is_changed() {
    let removed = Arc::new(AtomicUsize::new(0));
    let gone = removed.clone();
    let server = Server::new(move |request| {
        let card = |(id, name)| {
            format!(
                "<div class=card><h3>{name}</h3><p>Board of the team</p>\
                 <form method=post action=/boards/{id}/rename>\
                 <label>Title <input name=title></label><button>Rename</button></form></div>"
            )
        };
        let boards = (1..).zip(["Sales", "Support", "Legal"]).skip(gone.load(Ordering::Relaxed));
        Some(Reply::html(match request.path.as_str() {
            "/boards" => format!("<h1>Boards</h1>{}", boards.map(card).collect::<String>()),
            _ => "<h1>Portal</h1><a href=/boards>Boards</a>".to_owned(),
        }))
    });
    let sandbox = Sandbox::new();
    sandbox.run(&["crawl", &server.url("/"), "--quiet"]).success();
    let rename =
        |goal| sandbox.run(&["perform", goal, "--set=Title=x", "--allow-submit", "--json"]).json();
    assert_eq!(rename("rename a board")["status"], "ambiguous_record");
    assert_eq!(rename("rename the board Support")["submitted"], true);
    removed.store(2, Ordering::Relaxed);
    assert_eq!(rename("rename the board Support")["status"], "error");
    assert_eq!(server.writes(), ["POST /boards/2/rename"]);
}

#[test]
fn a_blank_form_or_a_message_in_place_of_a_record_is_no_record() {
    let server = Server::new(|request| {
        let names = ["Ada", "Bo", "Cy"];
        let (place, id) = request.path.rsplit_once('/')?;
        let name = id.parse::<usize>().ok().and_then(|id| names.get(id.checked_sub(1)?));
        Some(Reply::html(match (request.method.as_str(), place, name) {
            ("GET", "", _) => {
                "<h1>Contacts</h1><a href=/contacts/1>Ada</a> <a href=/contacts/2>Bo</a>".into()
            }
            ("GET", "/contacts", Some(name)) => {
                format!("<h1>{name}</h1><a href=/edit/contacts/{id}>Edit contact</a>")
            }
            ("GET", "/contacts", None) => format!("<h1>Oh dear</h1><p>There is no contact {id}."),
            ("GET", _, name) => format!(
                "<h1>Edit contact</h1><form method=post><label>Name <input name=name value='{}'></label><button>Save</button></form>",
                name.unwrap_or(&"")
            ),
            _ => "<h1>Saved</h1>".into(),
        }))
    });
    let sandbox = Sandbox::new();
    sandbox.run(&["crawl", &server.url("/"), "--quiet"]).success();
    let view = |on| sandbox.run(&["perform", "--action=view_contact", on, "--json"]).json();
    let edit = |on| {
        let flags = ["--action=edit_contact", "--set=Name=Di", "--allow-submit", "--json"];
        sandbox.run(&[&["perform", on], &flags[..]].concat()).json()
    };
    for missing in [view("--on=99"), edit("--on=99")] {
        assert_eq!(missing["status"], "unknown_record", "{missing:#}");
    }
    assert_eq!(server.writes(), [""; 0]);
    assert_eq!(view("--on=3")["status"], "ok");
    assert_eq!(edit("--on=3")["submitted"], true);
    assert_eq!(server.writes(), ["POST /edit/contacts/3"]);
}

#[test]
fn a_goal_reaches_a_record_whose_link_the_crawl_did_not_follow() {
    let server = Server::new(|request| {
        let notes = ["Mooring fees", "Winter storage", "Crane bookings", "Slipway rules"];
        let row = |(id, name)| format!("<tr><td><a href=/notes/{id}>{name}</a><td>Harbour");
        let rows: String = (1..).zip(notes).map(row).collect();
        Some(Reply::html(match request.path.as_str() {
            "/" => format!("<h1>Notes</h1><table><tr><th>Note<th>By{rows}</table>"),
            path => format!("<h1>A note</h1><p>This is {path}."),
        }))
    });
    let sandbox = Sandbox::new();
    sandbox.run(&["crawl", &server.url("/"), "--quiet", "--max-states=2"]).success();
    let done = sandbox.run(&["perform", "read the slipway rules", "--json"]).json();
    assert_eq!((&done["status"], &done["url"]), (&"ok".into(), &server.url("/notes/4").into()));
}
