//! Small graphs for tests, written the way a crawl writes them.

use tempfile::TempDir;

use super::{Graph, Home, Writer};
use crate::model::{
    Address, Change, Collection, Control, ControlKind, CrawlReport, Field, Form, Item, SiteKey,
    Skip, State, StateId, Stop, Target,
};

pub const HOST: &str = "app.test:8000";

pub fn url(path: &str) -> String {
    format!("http://{HOST}{path}")
}

pub fn address(path: &str) -> Address {
    Address::parse(&url(path)).unwrap()
}

pub fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

/// A page whose id is its path.
pub fn page(path: &str, title: &str, controls: Vec<Control>) -> State {
    let (id, label, title) = (StateId(path.into()), title.into(), title.into());
    State { id, url: url(path), label, title, controls, ..State::default() }
}

pub fn link(name: &str, path: &str) -> Control {
    let mut link = Control { kind: ControlKind::Link, href: Some(url(path)), ..button(name) };
    link.outcome.target = Some(Target::Address(address(path)));
    link
}

pub fn button(name: &str) -> Control {
    Control { name: name.into(), ..Control::default() }
}

pub fn skipped(mut control: Control, reason: Skip) -> Control {
    control.outcome.skipped = Some(reason);
    control
}

pub fn form(labels: &[&str]) -> Form {
    let field = |label| Field { label, kind: "text".into(), ..Field::default() };
    Form { fields: strings(labels).into_iter().map(field).collect(), ..Form::default() }
}

pub fn table(columns: &[&str], rows: &[&[&str]]) -> Collection {
    Collection {
        kind: "aria:table".into(),
        columns: strings(columns),
        count: rows.len(),
        items: rows.iter().map(|row| Item { cells: strings(row), ..Item::default() }).collect(),
        ..Collection::default()
    }
}

/// The change that adds a state. The one at `/` is the root.
pub fn visit(state: State) -> Change {
    let address = Address::parse(&state.url).filter(|_| state.within.is_none());
    Change {
        root: (state.id.0 == "/").then(|| state.id.clone()),
        addresses: Vec::from_iter(address.map(|address| (address, state.id.clone()))),
        journal: Some(format!("visited\n{}", state.id)),
        states: vec![state],
        ..Change::default()
    }
}

/// A temporary data folder that is removed when the test ends.
pub struct Sandbox {
    pub home: Home,
    _dir: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let dir = TempDir::new().unwrap();
        Self { home: Home::at(dir.path().join("home")).keeping(2), _dir: dir }
    }

    pub fn site() -> SiteKey {
        SiteKey::parse(HOST).unwrap()
    }

    pub fn report() -> CrawlReport {
        CrawlReport { start: url("/"), host: HOST.into(), ..CrawlReport::default() }
    }

    /// A crawl that has stored these states.
    pub fn crawling(&self, states: Vec<State>) -> Writer {
        let mut writer = Writer::begin(&self.home, &Self::site(), false).unwrap();
        states.into_iter().for_each(|state| writer.commit(&visit(state)).unwrap());
        writer
    }

    pub fn crawled(&self, states: Vec<State>) -> Graph {
        self.crawling(states).finish(&Self::report(), Stop::Exhausted).unwrap()
    }
}

/// The graph that some changes make, in memory, with what is derived brought up to date after each.
pub fn in_memory(changes: impl IntoIterator<Item = Change>) -> Graph {
    let store = oxigraph::store::Store::new().unwrap();
    let mut builder = super::builder::Builder::new(store.clone(), HOST);
    for change in changes {
        builder.commit(&change).unwrap();
        builder.seal(&Sandbox::report()).unwrap();
    }
    Graph::over(store, "memory".as_ref(), None).unwrap()
}
