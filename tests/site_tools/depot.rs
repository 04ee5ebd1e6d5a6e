//! A small app with crates and docks, whose labels and options would harm a careless manual.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Map, Value, json};

use crate::support::{Reply, Request, Sandbox, Server};

const CRATES: [&str; 4] = ["Oak staves", "Lamp oil", "Sail cloth", "Tar barrels"];

pub const HOSTILE_LABEL: &str = "Mark $(touch hacked) ${HOME} UTCP_ARG_title_UTCP_END '”";
pub const HOSTILE_OPTION: &str = "$HOME `touch hacked` '\"; UTCP_ARG_title_UTCP_END";

pub struct Depot {
    pub sandbox: Sandbox,
    pub server: Server,
    is_changed: Arc<AtomicBool>,
}

impl Depot {
    /// The app, crawled with some flags.
    pub fn crawled(flags: &[&str]) -> Self {
        let is_changed = Arc::new(AtomicBool::new(false));
        let version = is_changed.clone();
        let server = Server::new(move |request| answer(request, version.load(Ordering::SeqCst)));
        let sandbox = Sandbox::new();
        sandbox.run(&[&["crawl", &server.url("/")], flags].concat()).success();
        Self { sandbox, server, is_changed }
    }

    /// Takes away the field "Note" and the button "Seal crate", and crawls again.
    pub fn change(&self) {
        self.is_changed.store(true, Ordering::SeqCst);
        self.sandbox.run(&["crawl", &self.server.url("/")]).success();
    }

    /// The writes that arrived.
    pub fn posts(&self) -> Vec<Request> {
        self.server.requests().into_iter().filter(|request| request.method == "POST").collect()
    }
}

/// The fields of a form that was sent with no file.
pub fn fields(request: &Request) -> Value {
    let pairs = url::form_urlencoded::parse(request.body.as_bytes());
    Map::from_iter(pairs.map(|(name, value)| (name.into_owned(), json!(value)))).into()
}

fn answer(request: &Request, is_changed: bool) -> Option<Reply> {
    if request.method == "POST" {
        return Some(Reply::redirect("/crates"));
    }
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let until_changed = |html| if is_changed { "" } else { html };
    let name = |id: &str| CRATES.get(id.parse::<usize>().ok()?);
    let (title, body) = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        [""] => ("Home".to_owned(), "<p>Goods in store.".to_owned()),
        ["crates"] => ("Crates".to_owned(), crate_list(query.strip_prefix("q=").unwrap_or(""))),
        ["crates", "new"] => {
            let note = until_changed("<label>Note <textarea name=note></textarea></label>");
            ("New crate".to_owned(), new_crate(note))
        }
        ["crates", id] => {
            let seal = format!(
                "<form method=post action=/crates/{id}/seal><button>Seal crate</button></form>"
            );
            let seal = if is_changed { "" } else { &seal };
            let edit = format!("<a href=/crates/{id}/edit>Edit crate</a>");
            ((*name(id)?).to_owned(), format!("<dl><dt>Shelf<dd>B{id}</dl>{edit}{seal}"))
        }
        ["crates", id, "edit"] => {
            let form = format!(
                "<form method=post><label>Title <input name=title required value='{}'></label>
                 <label>Shelf <input name=shelf value=B{id}></label><button>Save</button></form>",
                name(id)?
            );
            ("Edit crate".to_owned(), form)
        }
        ["docks"] => {
            let table = "<table><tr><th>Dock<th>Depth<tr><td>North quay<td>4<tr><td>South quay<td>6
                <tr><td>Old mole<td>3</table>";
            ("Docks".to_owned(), table.to_owned())
        }
        ["manifest"] => {
            let form = "<form method=post enctype=multipart/form-data>
                <label>Manifest <input type=file name=manifest accept=.csv required></label>
                <button>Upload manifest</button></form>";
            ("Upload manifest".to_owned(), form.to_owned())
        }
        _ => return None,
    };
    Some(Reply::html(format!(
        "<title>{title}</title><nav><a href=/crates>Crates</a> <a href=/docks>Docks</a>
         <a href=/manifest>Upload manifest</a></nav><main><h1>{title}</h1>{body}</main>"
    )))
}

fn crate_list(query: &str) -> String {
    let query = query.replace('+', " ").to_lowercase();
    let found = CRATES.iter().enumerate().filter(|(_, name)| name.to_lowercase().contains(&query));
    let rows = found.map(|(id, name)| format!("<tr><td><a href=/crates/{id}>{name}</a><td>B{id}"));
    format!(
        "<a href=/crates/new>New crate</a>
         <form role=search><input type=search name=q aria-label=Search><button>Search</button></form>
         <table><thead><tr><th>Crate<th>Shelf<tbody>{}</table>",
        String::from_iter(rows)
    )
}

fn new_crate(note: &str) -> String {
    format!(
        "<form method=post action=/crates>
         <label>Title <input name=title required maxlength=80></label>
         <label>Code <input name=code pattern='[A-Z]{{2}}\\d+$'></label>
         <label>Seal <input name=seal pattern='\\p{{L}}+'></label>
         <label>Weight <input name=weight type=number min=1 max=900 step=any></label>
         <label>Due <input name=due type=date></label>
         <label><input name=fragile type=checkbox> Fragile</label>
         <label>Wrapping <select name=wrapping>
           <option>Straw<option>None<option>{HOSTILE_OPTION}</select></label>
         <label>Tags <select name=tags multiple><option>Dry<option>Cold<option>Upright</select></label>
         <label>Berth <select name=berth><option>North quay<option>South quay</select></label>
         <label>{HOSTILE_LABEL} <input name=mark></label>{note}
         <button>Create crate</button></form>"
    )
}
