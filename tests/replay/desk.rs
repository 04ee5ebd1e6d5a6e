//! A help desk whose records change after its crawl. Its pages are in `fixtures/desk`.

use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::support::{Reply, Sandbox, Server, repo};

/// Tickets that no list shows: one that redirects to the first, one whose form is sent to the first,
/// one that cannot be deleted, and one whose confirmation offers a choice.
pub const MERGED: &str = "91";
pub const MISWIRED: &str = "92";
pub const PROTECTED: &str = "93";
pub const LINKED: &str = "94";

/// The subject of a ticket that only the list of closed ones has.
pub const CLOSED: &str = "Bell is mute";

const PAGE: usize = 4;

type Names = Arc<Mutex<Vec<String>>>;

pub struct Desk {
    pub server: Server,
    pub sandbox: Sandbox,
    /// The subjects and names of the records. An id is a position, counted from 1.
    pub tickets: Names,
    pub labels: Names,
}

impl Desk {
    pub fn crawled() -> Self {
        let names =
            |all: &[&str]| Names::new(Mutex::new(all.iter().map(|&it| it.into()).collect()));
        let tickets = names(&["Lamp flickers", "Door sticks", "Door sticks again"]);
        let labels = names(&["Urgent", "Urgent repair", "Someday"]);
        let (own_tickets, own_labels) = (tickets.clone(), labels.clone());
        let server = Server::new(move |request| match request.method.as_str() {
            "GET" => page(&request.path, &own_tickets.lock().unwrap(), &own_labels.lock().unwrap()),
            _ => Some(Reply::html("<h1>Done</h1>")),
        });
        let sandbox = Sandbox::new();
        sandbox.run(&["crawl", &server.url("/"), "--quiet"]).success();
        Self { server, sandbox, tickets, labels }
    }

    pub fn add(records: &Names, names: &[&str]) {
        records.lock().unwrap().extend(names.iter().map(|&name| name.to_owned()));
    }

    /// The result of `pwg perform`, and the writes that the server got from it with their bodies.
    pub fn perform(&self, arguments: &[&str]) -> (Value, Vec<String>) {
        let earlier = self.server.requests().len();
        let done = self
            .sandbox
            .run(&[&["perform", "--json", "--render-ms=500"], arguments].concat())
            .json();
        let requests = self.server.requests().into_iter().skip(earlier);
        let writes = requests.filter(|request| request.method != "GET");
        let line =
            writes.map(|it| format!("{} {} {}", it.method, it.path, it.body).trim().to_owned());
        (done, line.collect())
    }

    /// Checks that a call with permission to write makes exactly this write.
    #[track_caller]
    pub fn writes(&self, arguments: &[&str], write: &str) -> Value {
        let (done, writes) = self.perform(&[arguments, &["--allow-submit"]].concat());
        assert_eq!(writes, [write], "{arguments:?}: {done:#}");
        assert_eq!(done["submitted"], true, "{arguments:?}: {done:#}");
        done
    }

    /// Checks that a call with permission to write makes none, and has this status.
    #[track_caller]
    pub fn refuses(&self, arguments: &[&str], status: &str) -> Value {
        let (done, writes) = self.perform(&[arguments, &["--allow-submit"]].concat());
        assert_eq!(writes, [""; 0], "{arguments:?}: {done:#}");
        assert!(done["status"] == status && done["submitted"] != true, "{arguments:?}: {done:#}");
        done
    }
}

fn page(path: &str, tickets: &[String], labels: &[String]) -> Option<Reply> {
    let (path, query) = path.split_once('?').unwrap_or((path, ""));
    let segments: Vec<_> = path.split('/').skip(1).collect();
    let (file, parts) = match segments[..] {
        [""] => ("index", vec![]),
        ["releases", "new"] => ("release", vec![]),
        ["tickets"] => ("tickets", ticket_list(tickets, query)),
        ["tickets", MERGED] => return Some(Reply::redirect("/tickets/1")),
        ["tickets", id] => {
            let title = match id {
                MISWIRED | PROTECTED | LINKED => "Unlisted",
                _ => tickets.get(id.parse::<usize>().ok()?.checked_sub(1)?)?,
            };
            let target = if id == MISWIRED { "1" } else { id };
            (
                "ticket",
                vec![("$TITLE", title.into()), ("$ID", id.into()), ("$TARGET", target.into())],
            )
        }
        ["tickets", id, "delete"] => {
            let buttons = match id {
                PROTECTED => "<p>This ticket has invoices.</p>",
                LINKED => "<button>Only this ticket</button> <button>With its duplicates</button>",
                _ => "<button>Yes, I’m sure</button> <button>No, take me back</button>",
            };
            ("delete", vec![("$BUTTONS", buttons.into())])
        }
        ["labels"] => {
            let row = |(id, name)| {
                format!(
                    "<tr><td>{name}<td>grey<td><button type=button onclick=ask({id})>Delete</button>"
                )
            };
            ("labels", vec![("$ROWS", (1..).zip(labels).map(row).collect())])
        }
        _ => return None,
    };
    let template = std::fs::read_to_string(repo(&format!("fixtures/desk/{file}.html"))).ok()?;
    Some(Reply::html(parts.iter().fold(template, |page, (name, text)| page.replace(name, text))))
}

fn ticket_list(tickets: &[String], query: &str) -> Vec<(&'static str, String)> {
    let value = |name| {
        let mut pairs = url::form_urlencoded::parse(query.as_bytes());
        pairs.find(|(own, _)| own == name).map(|(_, value)| value.to_lowercase())
    };
    let (text, page) =
        (value("q").unwrap_or_default(), value("page").map_or(1, |it| it.parse().unwrap()));
    // The search knows only how a subject begins, so the rest is found by turning pages.
    let found = (1..).zip(tickets).filter(|(_, title)| title.to_lowercase().starts_with(&text));
    let found = found.filter(|(_, title)| (*title == CLOSED) == value("closed").is_some());
    let rows: Vec<_> = found
        .map(|(id, title)| format!("<tr><td><a href=/tickets/{id}>{title}</a><td>#{id}"))
        .collect();
    let next = format!("<a rel=next href='/tickets?q={text}&page={}'>Next</a>", page + 1);
    vec![
        ("$ROWS", rows.chunks(PAGE).nth(page - 1).unwrap_or_default().concat()),
        ("$QUERY", text.clone()),
        ("$NEXT", if rows.len() > page * PAGE { next } else { String::new() }),
    ]
}
